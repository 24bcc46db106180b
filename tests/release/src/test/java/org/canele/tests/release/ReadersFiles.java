package org.canele.tests.release;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import javax.tools.ToolProvider;
import org.canele.tests.jobs.Shell;

/** The files that the manual's commands expect their reader to have. Each Main is Hello. */
record ReadersFiles(Path directory) {
  static ReadersFiles madeIn(Path directory) throws IOException {
    String source =
        Files.readString(Shell.ROOT.resolve("examples/Hello.java"))
            .replaceAll("\\bHello(?=\\(| \\{)", "Main");
    String classPath = System.getProperty("java.class.path");
    Path file = directory.resolve("Main.java");
    for (String header : List.of("", "package org.example;")) {
      Files.writeString(file, header + source);
      Path classes = directory.resolve(header.isEmpty() ? "." : "build/classes");
      String[] words = {"-proc:none", "-cp", classPath, "-d", classes.toString(), file.toString()};
      assertThat(ToolProvider.getSystemJavaCompiler().run(null, null, null, words)).isZero();
    }
    Files.delete(file);
    Files.createSymbolicLink(directory.resolve("target"), directory.resolve("build"));
    Files.copy(
        Shell.ROOT.resolve("launcher/runtime/target/carried/canele-drivers-tcp.jar"),
        directory.resolve("my-tcp.jar"));
    return new ReadersFiles(directory);
  }

  /** Puts them in a working directory, which then looks like a checkout too. */
  void linkInto(Path working) throws IOException {
    for (String name : directory.toFile().list()) {
      Files.createSymbolicLink(working.resolve(name), directory.resolve(name));
    }
    for (String name : List.of("canele", "examples")) {
      Files.createSymbolicLink(working.resolve(name), Shell.ROOT.resolve(name));
    }
  }
}
