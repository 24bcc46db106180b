package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.lang.classfile.ClassFile;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The start-up cache, which the build has made. */
class CacheIT {
  private static final String DIST = "launcher/dist/target/canele";

  private static final String FROM_CACHE = ".RankMain source: shared objects file";

  private static final int MAX_UNCACHED_CLASSES = 40;

  @RegisterExtension final Shell shell = new Shell();

  @Test
  void aPlainJvmCanUseIt() throws Exception {
    String cache = shell.canele("classpath", "--cache").lines().getFirst();
    String path = shell.canele("classpath").lines().getFirst() + ":" + Shell.EXAMPLES;
    String java = ProcessHandle.current().info().command().orElseThrow();

    Result result =
        shell.run(
            shell.command(
                java,
                "--enable-native-access=ALL-UNNAMED",
                "--sun-misc-unsafe-memory-access=allow",
                "-XX:AOTCache=" + cache,
                "-Xlog:class+load",
                "-cp",
                path,
                "Hello"));

    assertThat(result.out())
        .contains(".RankProcess source: shared objects file", "Hello from rank 0 of 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {"barrier", "Barrier"})
  void upToItsFirstBarrierARankOfEitherApiLoadsFewClassesFromElsewhere(String barrier)
      throws Exception {
    shell.write(
        "Main.java",
        """
      class Main {
        static class AfterTheBarrier {}

        public static void main(String[] args) throws Exception {
          mpi.MPI.Init(args);
          mpi.MPI.COMM_WORLD.%s();
          new AfterTheBarrier();
          mpi.MPI.Finalize();
        }
      }
      """
            .formatted(barrier));

    shell.canele("run", "-n", "2", "-J-Xlog:class+load:file=logs-%p", "Main.java").lines();

    File[] logs = shell.directory().toFile().listFiles((_, name) -> name.startsWith("logs-"));
    assertThat(logs).hasSize(2);
    for (File log : logs) {
      String loaded = Files.readString(log.toPath());
      assertThat(loaded)
          .contains(FROM_CACHE, "Main$AfterTheBarrier")
          .doesNotContain("org.apache.felix");
      assertThat(loaded.lines().takeWhile(line -> !line.contains("Main$AfterTheBarrier")))
          .filteredOn(
              line -> !line.contains("source: shared objects file") && !line.contains(" Main "))
          .hasSizeLessThanOrEqualTo(MAX_UNCACHED_CLASSES);
    }
  }

  @ParameterizedTest
  @ValueSource(strings = {"-J-XX:+UseZGC", "-J-Xshare:off"})
  void withAnOptionThatRulesItOutAJobRunsInSilence(String option) throws Exception {
    assertThat(classesOfRank(Shell.CANELE, option)).doesNotContain(FROM_CACHE);
  }

  @Tag("thorough")
  @ParameterizedTest
  @ValueSource(strings = {"@options", "-XX:VMOptionsFile=options"})
  void aFileOfOptionsInTheEnvironmentMayRuleItOutToo(String option) throws Exception {
    shell.write("options", "-Xshare:off\n");
    ProcessBuilder command = hello(Shell.CANELE);
    command.environment().put("JDK_JAVA_OPTIONS", option);

    Result result = shell.run(command);

    assertThat(result.out()).isEqualTo("Hello from rank 0 of 1\n");
    assertThat(result.err().lines()).containsOnly("NOTE: Picked up JDK_JAVA_OPTIONS: " + option);
    assertThat(result.status()).isZero();
  }

  @Test
  void ranksMapItWhereItWasMadeAndEachFileHasItsOwnAddress() throws Exception {
    Set<String> addresses = new HashSet<>();
    for (String option : List.of("--api=openmpi", "--api=mpj", "--threads")) {
      String log = "-J-Xlog:aot=debug:file=aot.log";
      shell.canele("run", "-n", "1", option, log, "-cp", Shell.EXAMPLES, "Hello").lines();

      String mapping = Files.readString(shell.directory().resolve("aot.log"));
      Matcher address = Pattern.compile("archive_space_rs +\\[(\\w+)").matcher(mapping);
      assertThat(address.find()).as(mapping).isTrue();
      addresses.add(address.group(1));
      assertThat(mapping).contains("ArchiveRelocationMode: 0");
    }

    // Two of the 16,000 addresses may be equal by chance.
    assertThat(addresses).hasSizeGreaterThan(1);
  }

  @Test
  void everyMethodThatRanksAreToldToInlineExists() throws Exception {
    String flags =
        shell
            .canele(
                "run", "-J-XX:+PrintCommandLineFlags", "-n", "1", "-cp", Shell.EXAMPLES, "Hello")
            .out();
    Matcher file = Pattern.compile("-XX:CompileCommandFile=(.+?inlined-methods)").matcher(flags);
    assertThat(file.find()).as(flags).isTrue();
    List<String> listed =
        Files.readAllLines(Path.of(file.group(1))).stream()
            .filter(line -> line.startsWith("inline "))
            .map(line -> line.substring("inline ".length()))
            .toList();

    Set<String> existing = new HashSet<>();
    for (String jar : List.of("lib/canele-runtime.jar", "api/openmpi/canele-mpi-openmpi.jar")) {
      try (FileSystem classes = FileSystems.newFileSystem(Shell.ROOT.resolve(DIST).resolve(jar))) {
        for (String method : listed) {
          String type = method.substring(0, method.indexOf('.'));
          Path code = classes.getPath(type + ".class");
          if (Files.exists(code)) {
            ClassFile.of()
                .parse(code)
                .methods()
                .forEach(each -> existing.add(type + "." + each.methodName()));
          }
        }
      }
    }

    assertThat(listed).isNotEmpty().allMatch(existing::contains);
  }

  @Test
  void aChangedJarIsNeverRunFromIt() throws Exception {
    Path dist = shell.directory().resolve(DIST);
    String copy = copyOfCheckout();
    assertThat(classesOfRank(copy, "-Dx=1")).contains(FROM_CACHE);

    Path core = dist.resolve("lib/canele-runtime.jar");
    FileTime before = Files.getLastModifiedTime(core);
    try (FileSystem jar = FileSystems.newFileSystem(core)) {
      Files.writeString(jar.getPath("added"), "");
    }
    Files.setLastModifiedTime(core, before);

    assertThat(classesOfRank(copy, "-Dx=1")).doesNotContain(FROM_CACHE);
  }

  @Test
  void jobsThatStartAtOnceHaveWhatIsMissingMadeBehindThemAndOldCachesRemoved() throws Exception {
    String copy = copyOfCheckout();
    Path cache = onlyCache();
    Path ofOtherJars = shell.write(DIST + "/cache/1-2/jdk", "/another/jdk");
    Path ofAnotherJdk =
        shell.write(DIST + "/cache/" + cache.getFileName() + "0/jdk", "/another/jdk");
    Object kept = Files.getAttribute(cache.resolve("mpj.aot"), "fileKey");
    Files.delete(cache.resolve("openmpi.aot"));
    ProcessBuilder hello = hello(copy);
    allowMaking(hello);
    List<Running> jobs = new ArrayList<>();

    for (int i = 0; i < 3; i++) {
      jobs.add(shell.start(hello));
    }

    for (Running job : jobs) {
      assertThat(job.finish().lines()).containsExactly("Hello from rank 0 of 1");
    }
    assertThat(cache.resolve("attempt")).as("the jobs did not wait for the cache").exists();
    awaitMade(cache);
    assertThat(classesOfRank(copy, "-Dx=1")).contains(FROM_CACHE);
    assertThat(Files.getAttribute(cache.resolve("mpj.aot"), "fileKey")).isEqualTo(kept);
    assertThat(shell.directory().resolve("bin/nice.calls")).hasContent("-n 19");
    assertThat(ofOtherJars).doesNotExist();
    assertThat(ofAnotherJdk).exists();
  }

  @Test
  @Tag("thorough")
  void aReadOnlyInstallationHasItInTheUsersDirectory() throws Exception {
    String copy = copyOfCheckout();
    Path built = onlyCache();
    Path user = shell.directory().resolve("user's cache");
    Path own = Path.of(user + "/canele/cache" + built);
    Files.move(built, Files.createDirectories(own.getParent()).resolve(own.getFileName()));
    Files.delete(own.resolve("openmpi.aot"));
    // Permissions mean nothing to root, so a mount makes it read-only.
    String mount = "mount --bind -o ro \"$0\" \"$0\" && exec \"$@\"";
    List<String> readOnly = List.of("unshare", "-rm", "sh", "-c", mount, DIST);
    assumeTrue(
        shell.run(shell.command("sh", "-c", "unshare -rm true")).status() == 0,
        "needs user namespaces");
    ProcessBuilder job = hello(copy, "-J-Xlog:class+load:file=classes.log");
    job.command().addAll(0, readOnly);
    allowMaking(job);
    job.environment().put("XDG_CACHE_HOME", user.toString());

    shell.run(job).lines();
    awaitMade(own);
    shell.run(job).lines();

    assertThat(shell.directory().resolve("classes.log")).content().contains(FROM_CACHE);
    assertThat(built).doesNotExist();
  }

  private static void awaitMade(Path cache) {
    await()
        .atMost(Duration.ofSeconds(100))
        .until(
            () ->
                Files.exists(cache.resolve("openmpi.aot")) && !Files.exists(cache.resolve("work")));
  }

  /**
   * At the lowest priority the maker would starve beside other tests, so this nice only notes it.
   */
  private void allowMaking(ProcessBuilder job) throws IOException {
    Path nice =
        shell.write("bin/nice", "#!/bin/sh\necho \"$1 $2\" >>\"$0.calls\"; shift 2; exec \"$@\"\n");
    nice.toFile().setExecutable(true);
    job.environment().put("PATH", nice.getParent() + ":" + System.getenv("PATH"));
    job.environment().remove("CANELE_NO_CACHE");
  }

  private String copyOfCheckout() throws Exception {
    Files.createDirectories(shell.directory().resolve(DIST).getParent());
    shell.write("pom.xml", "");
    shell.run(shell.command("cp", "-Rp", Shell.ROOT.resolve(DIST).toString(), DIST)).lines();
    shell.run(shell.command("cp", Shell.CANELE, ".")).lines();
    return shell.directory().resolve("canele").toString();
  }

  private Path onlyCache() {
    File[] caches = shell.directory().resolve(DIST + "/cache").toFile().listFiles();
    assertThat(caches).hasSize(1);
    return caches[0].toPath();
  }

  private ProcessBuilder hello(String canele, String... options) {
    ProcessBuilder command =
        shell.command(canele, "run", "-n", "1", Shell.QUICK, "-cp", Shell.EXAMPLES, "Hello");
    command.command().addAll(2, List.of(options));
    return command;
  }

  private String classesOfRank(String canele, String option) throws Exception {
    String log = "-J-Xlog:class+load:file=classes.log";
    Result result = shell.run(hello(canele, option, log));
    assertThat(result.lines()).isEqualTo(List.of("Hello from rank 0 of 1"));
    assertThat(result.err()).isEmpty();
    return Files.readString(shell.directory().resolve("classes.log"));
  }
}
