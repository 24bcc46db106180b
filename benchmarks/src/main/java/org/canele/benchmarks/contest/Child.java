package org.canele.benchmarks.contest;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A process whose output goes to a file, and which can be ended with all that it started. */
final class Child {
  private static final Duration GRACE = Duration.ofSeconds(2);
  private static final int QUOTED_LINES = 15;

  private final Process process;
  private final Path log;

  Child(List<String> command, Path log) throws IOException {
    this.log = log;
    process =
        new ProcessBuilder(command).redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process.getOutputStream().close();
  }

  void onExit(Runnable action) {
    var _ = process.onExit().thenRun(action);
  }

  /** Waits for a successful end, and returns the output. */
  String finish(Duration timeout) throws IOException, InterruptedException {
    if (!process.waitFor(timeout)) {
      end();
      throw failure("did not end within " + timeout.toSeconds() + " s");
    }
    if (process.exitValue() != 0) {
      throw failure("exit status " + process.exitValue());
    }
    return output();
  }

  /** Returns an exception that quotes the start of the output, where the first cause is. */
  IOException failure(String why) throws IOException {
    return new IOException(
        output()
            .lines()
            .limit(QUOTED_LINES)
            .map(line -> "\n  | " + line)
            .collect(Collectors.joining("", why, "")));
  }

  /** Gives the process a moment to end by itself, then ends it. */
  void endSoon() {
    List<ProcessHandle> family = family();
    awaitExit();
    end(family);
  }

  void end() {
    end(family());
  }

  private void end(List<ProcessHandle> family) {
    // Politely first: a launcher then removes its shared memory and other files.
    process.destroy();
    awaitExit();
    family.forEach(ProcessHandle::destroyForcibly);
  }

  /** Must be asked while the process lives: orphans are nobody's descendants. */
  private List<ProcessHandle> family() {
    return process.isAlive()
        ? Stream.concat(process.descendants(), Stream.of(process.toHandle())).toList()
        : List.of();
  }

  private void awaitExit() {
    try {
      process.waitFor(GRACE);
    } catch (InterruptedException e) {
      Thread.currentThread().interrupt();
    }
  }

  private String output() throws IOException {
    return new String(Files.readAllBytes(log), UTF_8);
  }
}
