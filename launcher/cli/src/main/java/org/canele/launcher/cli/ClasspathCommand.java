package org.canele.launcher.cli;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.canele.launcher.program.ClassPath;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    description = {
      "Print the class path to compile against and run with.",
      "A program started with it is a job of one. The two flags keep the JVM from warning.",
      ""
    },
    footer = {
      "",
      "Example:",
      "  java --enable-native-access=ALL-UNNAMED \\",
      "    --sun-misc-unsafe-memory-access=allow -cp \"$(canele classpath):.\" Main"
    })
final class ClasspathCommand implements Callable<Integer> {
  @Mixin private ApiOption api = new ApiOption();
  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException {
    System.out.println(
        new ClassPath(Installation.runtime(api.named().orElse(Api.OPENMPI)), List.of()));
    return 0;
  }
}
