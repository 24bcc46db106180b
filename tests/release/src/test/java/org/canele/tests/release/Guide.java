package org.canele.tests.release;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.canele.tests.jobs.Result;

/**
 * Follows a page in one shell. A block of {@code sh} is typed, one of {@code text} is what the
 * block before it prints, and any other is the file that the line before it says to write.
 */
final class Guide {
  private static final Pattern WRITE = Pattern.compile("[Ww]rite `([^`]+)`:$");

  private Guide() {}

  /** What was typed, what the page says that it prints or else null, and what it did print. */
  record Step(String typed, String promised, String out, String err) {}

  static List<Step> follow(Page page, Newcomer user) throws Exception {
    List<Page.Block> blocks = page.blocks();
    Path notes = Files.createDirectory(user.directory().resolve("notes"));
    StringBuilder script = new StringBuilder("cd clone\n");
    for (int i = 0; i < blocks.size(); i++) {
      Page.Block block = blocks.get(i);
      Matcher file = WRITE.matcher(block.lineBefore());
      if (block.language().equals("sh")) {
        script.append("{\n%s} >\"$1/%d.out\" 2>\"$1/%<d.err\"\n".formatted(block.code(), i));
      } else if (file.find()) {
        Files.writeString(notes.resolve(i + ".file"), block.code());
        script.append(
            "mkdir -p \"$(dirname %s)\"\ncp \"$1/%d.file\" %1$s\n".formatted(file.group(1), i));
      } else if (!block.language().equals("text")) {
        throw new IllegalArgumentException("the guide does not say what to do with " + block);
      }
    }
    Result whole = user.sh(script.toString(), notes.toString());

    List<Step> steps = new ArrayList<>();
    for (int i = 0; i < blocks.size(); i++) {
      if (Files.exists(notes.resolve(i + ".out"))) {
        boolean promised = i + 1 < blocks.size() && blocks.get(i + 1).language().equals("text");
        steps.add(
            new Step(
                blocks.get(i).code(),
                promised ? blocks.get(i + 1).code() : null,
                Newcomer.plain(Files.readString(notes.resolve(i + ".out"))),
                Newcomer.plain(Files.readString(notes.resolve(i + ".err")))));
      }
    }
    if (whole.status() != 0) {
      throw new IllegalStateException("the guide stops at " + steps.getLast() + whole.err());
    }
    return steps;
  }
}
