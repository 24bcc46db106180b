package org.canele.tests.cluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Running;
import org.canele.tests.jobs.Shell;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;

/**
 * Namespaces of one test's own for its network, mounts and processes, so that nothing in them can
 * reach or outlive anything else. A test that leaves a rank or a job's file behind fails.
 */
final class Lab implements BeforeEachCallback, AfterEachCallback {
  static final String PROGRAMS = Shell.ROOT.resolve("tests/cluster/target/test-classes").toString();
  static final String PACKAGE = "org.canele.tests.cluster.programs.";

  private static final Path SCRIPTS = Shell.ROOT.resolve("tests/cluster/src/test/lab");
  private static final String JAVA =
      Path.of(System.getProperty("java.home"), "bin/java").toString();
  private static final String LEFT_OVER =
      "pgrep -a -x java; find \"$TMPDIR\" /dev/shm /run/shm-* -name 'canele-*' 2>/dev/null;"
          + " ls -A \"$CANELE_JOBS\" 2>/dev/null; true";

  private final Shell shell = new Shell();
  private Running keeper;
  private long first;

  @Override
  public void beforeEach(ExtensionContext context) throws Exception {
    shell.beforeEach(context);
    List<String> unshare = words("unshare --net --mount --uts --pid --kill-child --mount-proc");
    Result probe = shell.run(shell.command(with(unshare, "true")));
    if (System.getenv("CI") == null) {
      assumeTrue(probe.status() == 0, "the tier needs root, to make namespaces: " + probe.err());
    }
    assertThat(probe.err()).isEmpty();
    keeper = shell.start(shell.command(with(unshare, script("lab"))));
    keeper.awaitLines(1);
    first = keeper.process().children().findFirst().orElseThrow().pid();
  }

  @Override
  public void afterEach(ExtensionContext context) throws Exception {
    try {
      if (keeper != null && context.getExecutionException().isEmpty()) {
        await()
            .pollDelay(Duration.ZERO)
            .atMost(Duration.ofSeconds(20))
            .untilAsserted(() -> assertThat(sh(LEFT_OVER)).as("left behind").isEmpty());
      }
    } finally {
      if (keeper != null) {
        keeper.process().getOutputStream().close();
        keeper.finish();
        // Launchers leave files of their own.
        shell.run(shell.command("find", shell.temporary().toString(), "-mindepth", "1", "-delete"));
      }
      shell.afterEach(context);
    }
  }

  static String script(String name) {
    return SCRIPTS.resolve(name).toString();
  }

  Path write(String name, String text) throws IOException {
    return shell.write(name, text);
  }

  String read(String name) throws IOException {
    return Files.readString(shell.directory().resolve(name));
  }

  /**
   * Returns a command in the lab. The line is split at spaces, and in it {@code canele} is the
   * entry script, {@code JAVA} a plain JVM with Canele on its class path, and {@code OURS} the
   * options that give {@code canele} the test's programs.
   */
  ProcessBuilder command(String line, String... further) {
    List<String> words =
        words("nsenter --net --mount --uts --pid --target " + first + " -- env --chdir");
    words.add(shell.directory().toString());
    for (String word : words(line)) {
      words.addAll(expand(word));
    }
    ProcessBuilder command = shell.command(with(words, further));
    command
        .environment()
        .putAll(
            Map.of(
                "SLURM_CONF", "/run/slurm.conf",
                "CANELE_JOBS", "/run/jobs",
                "OMPI_ALLOW_RUN_AS_ROOT", "1",
                "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
                "OMPI_MCA_rmaps_base_oversubscribe", "1",
                "HYDRA_LAUNCHER", "ssh",
                "HYDRA_LAUNCHER_EXEC", script("on")));
    return command;
  }

  private static List<String> expand(String word) {
    String built = Shell.ROOT.resolve("launcher/dist/target/canele").toString();
    return switch (word) {
      case "canele" -> List.of(Shell.CANELE);
      case "OURS" -> List.of("-cp", PROGRAMS, "-J-XX:TieredStopAtLevel=1");
      case "JAVA" ->
          List.of(
              JAVA,
              "-XX:TieredStopAtLevel=1",
              "-XX:-UsePerfData",
              "--enable-native-access=ALL-UNNAMED",
              "--sun-misc-unsafe-memory-access=allow",
              "-cp",
              built + "/lib/*:" + PROGRAMS);
      default -> List.of(word.matches("[A-Z][a-z]+") ? PACKAGE + word : word);
    };
  }

  Running start(ProcessBuilder command) throws IOException {
    return shell.start(command);
  }

  /** Starts Slurm first, if the command needs it. */
  Running start(String line, String... further) throws Exception {
    if (line.matches("(srun|salloc) .*") && sh("pgrep -x slurmd; true").isEmpty()) {
      run("env", script("slurm")).lines();
    }
    return start(command(line, further));
  }

  Result run(String line, String... further) throws Exception {
    return start(line, further).finish();
  }

  /** Returns the output of a script that must succeed. */
  List<String> sh(String script) throws Exception {
    return start(command("sh -c", script)).finish().lines();
  }

  private static List<String> words(String line) {
    return new ArrayList<>(List.of(line.split(" +")));
  }

  private static String[] with(List<String> words, String... further) {
    List<String> all = new ArrayList<>(words);
    all.addAll(List.of(further));
    return all.toArray(String[]::new);
  }
}
