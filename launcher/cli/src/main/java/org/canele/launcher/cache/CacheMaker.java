package org.canele.launcher.cache;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.lang.ProcessBuilder.Redirect;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.canele.launcher.job.Jvm;
import org.canele.launcher.message.SetupFailure;

/**
 * Creates the files that a start-up cache lacks. Each is moved into place atomically, so jobs may
 * run meanwhile.
 */
public final class CacheMaker {
  /**
   * The system property with the path of the self-contained jar, if the command was started from
   * it.
   */
  private static final String JAR = "canele.jar";

  private static final String ATTEMPT = "attempt";
  private static final String WORK = "work";

  /** How long jobs wait before they try again, after an attempt has failed or was killed. */
  private static final Duration RETRY_INTERVAL = Duration.ofMinutes(10);

  private static final Duration TRAINING_LIMIT = Duration.ofMinutes(10);
  private static final List<String> USER_JVM_VARIABLES =
      List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS", "CLASSPATH");

  private final StartCache cache;
  private final Path work;

  /** Creates a maker for {@code cache}. */
  public CacheMaker(StartCache cache) {
    this.cache = cache;
    work = cache.directory().resolve(WORK);
  }

  /**
   * Returns the training runs whose files are missing. The self-contained jar runs the command in
   * the JVM that the user started, so only its ranks can use a cache.
   */
  private List<Training> missing() {
    List<Training> missing = new ArrayList<>(Training.all());
    missing.removeIf(
        each -> cache.has(each.kind()) || (!each.ofRank() && System.getProperty(JAR) != null));
    return missing;
  }

  /**
   * Starts {@code canele cache} at the lowest priority, if a file is missing and no other process
   * is creating it. It never fails, since a job does not need the cache.
   */
  public void startIfNeeded(String script) {
    try {
      if (!missing().isEmpty()
          && System.getenv().getOrDefault("CANELE_NO_CACHE", "").isEmpty()
          && claimAttempt()) {
        String jar = System.getProperty(JAR);
        List<String> command = new ArrayList<>();
        if (!System.getProperty("os.name").startsWith("Windows")) {
          command.addAll(List.of("nice", "-n", "19"));
        }
        command.addAll(
            jar == null
                ? List.of(script, "cache")
                : List.of(Jvm.tool("java"), "-jar", jar, "cache"));
        ProcessBuilder maker = new ProcessBuilder(command).directory(cache.directory().toFile());
        maker.environment().put("CANELE_NO_BUILD", "1");
        maker.environment().put("CANELE_JAVA_HOME", System.getProperty("java.home"));
        maker
            .redirectOutput(Redirect.DISCARD)
            .redirectError(Redirect.DISCARD)
            .start()
            .getOutputStream()
            .close();
      }
    } catch (IOException unwritable) {
      // A user who runs canele cache is shown the reason.
    }
  }

  /**
   * Creates the marker file, and tells whether this process did so. Of jobs that start together,
   * only one succeeds. Several may replace an expired marker at once, and the file lock then
   * serializes them.
   */
  private boolean claimAttempt() throws IOException {
    Path mark = Files.createDirectories(cache.directory()).resolve(ATTEMPT);
    if (Files.exists(mark) && OldCaches.isOlder(mark, RETRY_INTERVAL)) {
      Files.deleteIfExists(mark);
    }
    return mark.toFile().createNewFile();
  }

  /**
   * Makes what is missing, after waiting for any other maker, and removes the caches that are old.
   *
   * @throws org.canele.CaneleException with the reason, if it cannot
   */
  public void make() throws InterruptedException {
    if (missing().isEmpty()) {
      return;
    }
    try (FileChannel lock =
            FileChannel.open(
                Files.createDirectories(cache.directory()).resolve("lock"),
                StandardOpenOption.CREATE,
                StandardOpenOption.WRITE);
        FileLock _ = lock.lock()) {
      OldCaches.removeBeside(cache.directory());
      try {
        OldCaches.removeTree(work);
        Files.createDirectories(work);
        storeInlinedMethods();
        for (Training training : missing()) {
          record(training);
        }
        // The entry script prefers a complete cache in the installation to the user's own.
        Files.setLastModifiedTime(
            Files.writeString(cache.directory().resolve("complete"), ""), cache.stamp());
        Files.deleteIfExists(cache.directory().resolve(ATTEMPT));
      } finally {
        OldCaches.removeTree(work);
      }
    } catch (IOException failure) {
      throw SetupFailure.of("the cache cannot be made in " + cache.directory() + ": " + failure);
    }
  }

  private void storeInlinedMethods() throws IOException {
    Path copy = work.resolve(StartCache.INLINED);
    try (InputStream list = CacheMaker.class.getResourceAsStream(StartCache.INLINED)) {
      Files.copy(requireNonNull(list), copy);
    }
    publish(copy);
  }

  private void publish(Path made) throws IOException {
    // Other users of the installation read it too.
    made.toFile().setReadable(true, false);
    Files.setLastModifiedTime(made, cache.stamp());
    Files.move(made, cache.directory().resolve(made.getFileName()), StandardCopyOption.ATOMIC_MOVE);
  }

  private void record(Training training) throws IOException, InterruptedException {
    Files.writeString(work.resolve(Training.SOURCE), Training.SOURCE_TEXT);
    if (training.kind().equals(Training.COMMAND)) {
      run(List.of(), List.of("javac", "-d", "classes", "--api", "openmpi", Training.SOURCE));
    }
    // The JVM splits the path at spaces as it passes it on, so it must be relative.
    String name = training.kind() + StartCache.SUFFIX;
    run(
        training.ofRank()
            ? List.of("-D" + StartCache.RECORDING + "=" + name)
            : Training.recordingOptions(name),
        training.arguments());
    publish(work.resolve(name));
  }

  private void run(List<String> options, List<String> arguments)
      throws IOException, InterruptedException {
    List<String> command =
        new ArrayList<>(
            List.of(
                Jvm.tool("java"),
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-Xmx1g",
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-XX:+UnlockDiagnosticVMOptions"));
    command.addAll(options);
    for (String key : List.of("canele.home", "canele.command", StartCache.DIRECTORY)) {
      command.add("-D" + key + "=" + System.getProperty(key));
    }
    command.addAll(
        List.of(
            "-D" + Training.RUNNING + "=true",
            "-cp",
            System.getProperty("canele.class.path", System.getProperty("java.class.path")),
            "org.canele.launcher.cli.Canele"));
    command.addAll(arguments);
    Path log = work.resolve("log");
    ProcessBuilder builder = new ProcessBuilder(command).directory(work.toFile());
    builder.environment().keySet().removeAll(USER_JVM_VARIABLES);
    // In a Slurm allocation, the training job would otherwise be handed over to srun.
    builder.environment().remove("SLURM_JOB_ID");
    builder.environment().put("CANELE_NO_CACHE", "1");
    // The user's TMPDIR may be removed as soon as the job that started this process has ended.
    builder.environment().remove("TMPDIR");
    Process process = builder.redirectErrorStream(true).redirectOutput(log.toFile()).start();
    process.getOutputStream().close();
    try {
      if (!process.waitFor(TRAINING_LIMIT) || process.exitValue() != 0) {
        throw SetupFailure.of("the cache could not be made: " + Files.readString(log).strip());
      }
    } finally {
      process.destroy();
    }
  }
}
