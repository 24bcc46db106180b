package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The start-up cache, which the build has made. */
class CacheIT {
  private static final String DIST = "launcher/dist/target/canele";

  private static final String FROM_CACHE = ".RankMain source: shared objects file";

  @RegisterExtension final Shell shell = new Shell();

  @ParameterizedTest
  @ValueSource(strings = {"openmpi", "mpj"})
  void aRankTakesItsClassesFromItWithEitherApi(String api) throws Exception {
    assertThat(classesOfRank(Shell.CANELE, "--api=" + api)).contains(FROM_CACHE);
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
  void aChangedJarIsNeverRunFromIt() throws Exception {
    Path dist = shell.directory().resolve(DIST);
    Files.createDirectories(dist.getParent());
    shell.write("pom.xml", "");
    shell.run(shell.command("cp", "-Rp", Shell.ROOT.resolve(DIST).toString(), DIST)).lines();
    shell.run(shell.command("cp", Shell.CANELE, ".")).lines();
    String copy = shell.directory().resolve("canele").toString();
    assertThat(classesOfRank(copy, "-Dx=1")).contains(FROM_CACHE);

    Path core = dist.resolve("lib/canele-core.jar");
    FileTime before = Files.getLastModifiedTime(core);
    try (FileSystem jar = FileSystems.newFileSystem(core)) {
      Files.writeString(jar.getPath("added"), "");
    }
    Files.setLastModifiedTime(core, before);

    assertThat(classesOfRank(copy, "-Dx=1")).doesNotContain(FROM_CACHE);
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
