package org.canele.launcher.cli;

import java.io.IOException;
import java.util.List;
import org.canele.launcher.program.ClassPath;
import org.canele.launcher.syntax.Syntax;

/** {@code canele classpath}. */
final class ClasspathCommand implements Command {
  private final ApiOption api = new ApiOption();

  @Override
  public Syntax syntax() {
    Syntax syntax =
        new Syntax(
            "canele classpath [OPTION...]",
            "Print the class path to compile against and run with.",
            "A program started with it is a job of one. The two flags keep the JVM from warning.");
    api.declare(syntax);
    syntax.footer(
        "Example:",
        "  java --enable-native-access=ALL-UNNAMED \\",
        "    --sun-misc-unsafe-memory-access=allow -cp \"$(canele classpath):.\" Main");
    return syntax;
  }

  @Override
  public int call(List<String> operands) throws IOException {
    Command.requireNone(operands);
    System.out.println(
        new ClassPath(Installation.runtime(api.named().orElse(Api.OPENMPI)), List.of()));
    return 0;
  }
}
