package org.canele.tests.mpi.openmpi;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the signatures in Open MPI's Javadoc, in the form that {@link Surface} gives. */
final class Javadoc {
  private static final Pattern PREFORMATTED =
      Pattern.compile("<pre[^>]*>(.*?)</pre>", Pattern.DOTALL);
  private static final Pattern CLASS =
      Pattern.compile("(?:class|interface) \\S+(?: extends (\\S+))?(?: implements (.*))?");
  private static final Pattern MEMBER =
      Pattern.compile(
          "(public |protected )?(static )?(?:final |abstract )?(?:<(.*)> )?(?:(\\S+) )?(\\w+)(?:\\((.*)\\))?( throws .*)?");

  /** Programs extend these, so their protected methods count. No other's can be reached. */
  private static final Set<String> EXTENDED = Set.of("Struct", "Struct.Data", "UserFunction");

  private Javadoc() {}

  static Set<String> signatures(Path directory) throws IOException {
    Set<String> lines = new TreeSet<>();
    try (Stream<Path> pages = Files.list(directory)) {
      for (Path page : pages.toList()) {
        String type = page.getFileName().toString().replace(".html", "");
        if (Character.isUpperCase(type.charAt(0))) {
          PREFORMATTED
              .matcher(Files.readString(page))
              .results()
              .flatMap(found -> describe(type, plain(found.group(1))))
              .forEach(lines::add);
        }
      }
    }
    return lines;
  }

  private static String plain(String html) {
    return html.replaceAll("<[^>]*>|&#8203;|java\\.\\w+\\.", "")
        .replace("&lt;", "<")
        .replace("&gt;", ">")
        .replaceAll("(&nbsp;|\\s)+", " ")
        .strip();
  }

  private static Stream<String> describe(String type, String text) {
    Matcher header = CLASS.matcher(text);
    if (text.startsWith("public") && header.find()) {
      return Stream.of(header.group(1), header.group(2))
          .filter(Objects::nonNull)
          .flatMap(names -> Stream.of(names.split(", ")))
          .map(name -> type + " is " + name);
    }
    Matcher member =
        MEMBER.matcher(text.replace(" " + type.replaceFirst(".*\\.", "") + "(", " new("));
    boolean reachable =
        text.startsWith("public")
            || type.equals("Freeable")
            || (text.startsWith("protected") && EXTENDED.contains(type));
    if (!reachable) {
      return Stream.empty();
    }
    assertThat(member.matches()).as(text).isTrue();
    String result = member.group(4) == null ? "" : member.group(4) + " ";
    String parameters =
        member.group(6) == null ? "" : "(" + member.group(6).replaceAll(" \\w+(,|$) ?", "$1") + ")";
    String line =
        Objects.toString(member.group(2), "")
            + result
            + member.group(5)
            + parameters
            + Objects.toString(member.group(7), "");
    for (String variable : member.group(3) == null ? new String[0] : member.group(3).split(", ?")) {
      String[] words = variable.split(" extends ");
      line = line.replaceAll("\\b" + words[0] + "\\b", words[1]);
    }
    return Stream.of(type + ": " + line);
  }
}
