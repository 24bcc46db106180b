package org.canele.tests.release;

import static java.util.stream.Collectors.joining;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** A block of Java in the manual: a type, some members of one, or some statements. */
record Sample(String packageName, int number, String code) {
  private static final Pattern TYPE =
      Pattern.compile("(?m)^(?:public |final )*(?:class|interface|record) (\\w+)");
  private static final Pattern MEMBER = Pattern.compile("(?m)^(?:void main|public (\\w+)\\()");
  private static final String NATIVE =
      imports(
              "org.canele",
              "",
              ".cell .coll .core.driver .core.strategy .mcast .onesided .pack .reduce .rpc .sendrecv .kit .kit.contract .kit.memory")
          + imports("org.osgi", ".service.component.annotations");
  private static final String JDK =
      imports("java", ".io .lang.foreign .nio .time .util")
          + "import static java.nio.charset.StandardCharsets.UTF_8;";

  private static String imports(String root, String... endings) {
    return Stream.of(String.join(" ", endings).split(" ", -1))
        .map(ending -> "import " + root + ending + ".*;")
        .collect(joining());
  }

  boolean isType() {
    return TYPE.matcher(code).find();
  }

  String simpleName() {
    Matcher type = TYPE.matcher(code);
    Matcher member = MEMBER.matcher(code);
    if (type.find()) {
      return type.group(1);
    }
    return member.find() && member.group(1) != null ? member.group(1) : "Sample" + number;
  }

  String className() {
    return packageName + "." + simpleName();
  }

  /** Returns a whole file. One that shows imports gets no others. */
  String source(boolean withStandIns) {
    String imports = code.lines().filter(line -> line.startsWith("import ")).collect(joining());
    if (imports.isEmpty()) {
      imports = JDK + (code.contains("MPI.") ? "import mpi.*;" : NATIVE);
    }
    String body = code.replaceAll("(?m)^(import .*|package .*|\\s*\\.\\.\\.)$", "");
    if (!isType()) {
      body =
          "public %s class %s %s {\n%s\n}"
              .formatted(
                  withStandIns ? "abstract" : "",
                  simpleName(),
                  withStandIns ? "extends " + StandIns.class.getName() : "",
                  MEMBER.matcher(code).find()
                      ? body
                      : "void main(String[] args) throws Exception {\n" + body + "}");
    }
    return "package " + packageName + ";" + imports + "\n" + body;
  }
}
