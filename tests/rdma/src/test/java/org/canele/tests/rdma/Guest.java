package org.canele.tests.rdma;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.SequencedMap;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Shell;

/** A QEMU guest with Soft-RoCE, which runs a list of commands and powers off. */
final class Guest implements AutoCloseable {
  private static final Duration PATIENCE = Duration.ofMinutes(30);
  private static final Path JDK = Path.of(System.getProperty("java.home"));

  private final Path directory;
  private final Process emulator;

  /** Boots, to run the commands in order. Their names are those of the files that they leave. */
  Guest(String name, SequencedMap<String, List<String>> commands) throws IOException {
    // In the build's directory, so that it can be read after a failure.
    directory =
        Files.createTempDirectory(
            Files.createDirectories(Shell.ROOT.resolve("tests/rdma/target")), name);
    StringBuilder script =
        new StringBuilder("export CANELE_NO_BUILD=1 LC_ALL=C.UTF-8 CANELE_JAVA_HOME=");
    script.append(quote(JDK.toString())).append('\n');
    commands.forEach(
        (step, words) ->
            script.append(
                "cut -d' ' -f1 /proc/uptime; %s >%2$s.out 2>%2$s.err; echo $? >%2$s.status\n"
                    .formatted(words.stream().map(Guest::quote).collect(joining(" ")), step)));
    Files.writeString(directory.resolve("script"), script);
    emulator =
        new ProcessBuilder(
                Shell.ROOT.resolve("tests/rdma/guest/boot").toString(), directory.toString())
            .redirectErrorStream(true)
            .redirectOutput(directory.resolve("console").toFile())
            .start();
  }

  /** Returns the command that runs a class of these tests, here or in a guest. */
  static List<String> java(Class<?> main, String... arguments) {
    List<String> words = new ArrayList<>(List.of(JDK.resolve("bin/java").toString()));
    words.addAll(
        List.of(
            "-ea", "-Xmx900m", "-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-XX:-UsePerfData"));
    words.addAll(
        List.of(
            "--enable-native-access=ALL-UNNAMED",
            "-cp",
            System.getProperty("java.class.path"),
            main.getName()));
    words.addAll(List.of(arguments));
    return words;
  }

  private static String quote(String word) {
    return "'" + word.replace("'", "'\\''") + "'";
  }

  /** Waits for the guest's end, and returns what one of its commands did. */
  Result result(String step) throws IOException, InterruptedException {
    if (!emulator.waitFor(PATIENCE)) {
      close();
    }
    Path status = directory.resolve(step + ".status");
    assertThat(status).as("the end of %s; the console has:%n%s", step, read("console")).exists();
    return new Result(
        Integer.parseInt(Files.readString(status).strip()),
        read(step + ".out"),
        read(step + ".err"));
  }

  private String read(String file) throws IOException {
    return new String(Files.readAllBytes(directory.resolve(file)), StandardCharsets.UTF_8);
  }

  @Override
  public void close() {
    emulator.destroyForcibly().onExit().join();
  }
}
