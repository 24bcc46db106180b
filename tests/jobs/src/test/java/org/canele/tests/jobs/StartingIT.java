package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Path;
import java.util.List;
import java.util.spi.ToolProvider;
import org.canele.tests.jobs.programs.Describe;
import org.canele.tests.jobs.programs.FirstUse;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the user gives the launcher reaches the ranks. */
class StartingIT {
  private static final String DESCRIBE = Describe.class.getName();

  @RegisterExtension final Shell shell = new Shell();

  @Test
  void argumentsPropertiesDirectoryAndClasspathVariableReachEveryRank() throws Exception {
    shell.write("file", "not to be expanded");
    List<String> arguments =
        List.of("--", "two words", "", "-n", "--help", "@file", "$HOME", "\"é\"", "*", "run");
    ProcessBuilder command =
        shell.command(Shell.CANELE, "run", "-np", "2", "-Dgreeting=a b=c", DESCRIBE);
    command.command().addAll(arguments);
    command.environment().put("CLASSPATH", Shell.PROGRAMS);

    List<String> lines = shell.run(command).lines();

    assertThat(lines).contains("rank 0 of 2", "rank 1 of 2");
    for (String expected :
        List.of(
            "arguments " + arguments,
            "property a b=c",
            "directory " + shell.directory(),
            "drivers [shm]",
            "strategy aggreg",
            "processors " + Runtime.getRuntime().availableProcessors(),
            "collector PS Scavenge")) {
      assertThat(lines).filteredOn(expected::equals).as("%s in %s", expected, lines).hasSize(2);
    }
  }

  @Test
  void optionsPrevailOverPropertiesAndThoseOverTheFile() throws Exception {
    shell.write("job.conf", "canele.drivers = shm \r\ncanele.strategy = default \r\n");

    Result file = shell.run("-n 1 --config job.conf -Dcanele.drivers=tcp", Describe.class);
    Result option = shell.run("-n 1 --strategy default -Dcanele.strategy=aggreg", Describe.class);

    assertThat(file.lines()).contains("drivers [tcp]", "strategy default");
    assertThat(option.lines()).contains("strategy default");
  }

  @Test
  void theHeapIsDividedAmongTheRanksUnlessTheUserChooses() throws Exception {
    long whole = heap(shell.run("-n 1", Describe.class));
    Result chosen =
        shell.run("-n 1 -J-Xmx100m -J-XX:+UseSerialGC -J-Dgreeting=hello", Describe.class);

    assertThat(heap(shell.run("-n 2", Describe.class))).isCloseTo(whole / 2, withinPercentage(5));
    assertThat(heap(chosen)).isCloseTo(100L << 20, withinPercentage(10));
    assertThat(chosen.lines()).contains("collector MarkSweepCompact", "property hello");
  }

  @Test
  void aCollectorChosenInTheEnvironmentIsRespected() throws Exception {
    ProcessBuilder command = shell.job("-n 1", Describe.class);
    command.environment().put("JAVA_TOOL_OPTIONS", "-XX:+UseG1GC");

    assertThat(shell.run(command).out()).contains("collector G1");
  }

  @Test
  void aProgramCompiledByJavacRunsFromAJarAndWithPlainJava() throws Exception {
    shell.write(
        "App.java",
        """
        void main() {
          IO.println(org.canele.tests.jobs.programs.Describe.class.getSimpleName()
              + " " + org.canele.sendrecv.Channel.open("app").size());
        }
        """);
    Result compiled =
        shell.canele("javac", "-Xlint:all", "-cp", Shell.PROGRAMS, "-d", "out dir", "App.java");
    assertThat(compiled.lines()).isEmpty();
    String classes = shell.directory().resolve("out dir").toString();
    String jar = shell.directory().resolve("my app.jar").toString();
    ToolProvider.findFirst("jar")
        .orElseThrow()
        .run(System.out, System.err, "cfe", jar, "App", "-C", classes, ".");
    String classPath = shell.canele("classpath").lines().getFirst();
    ProcessBuilder plain =
        shell.command(
            Path.of(System.getProperty("java.home"), "bin", "java").toString(),
            "--enable-native-access=ALL-UNNAMED",
            "--sun-misc-unsafe-memory-access=allow",
            "-cp",
            String.join(":", classPath, classes, Shell.PROGRAMS),
            "App");

    assertThat(
            shell
                .canele("run", "-n", "2", Shell.QUICK, "-cp", Shell.PROGRAMS, "my app.jar")
                .lines())
        .containsExactly("Describe 2", "Describe 2");
    assertThat(shell.canele("java", "-cp", Shell.PROGRAMS, "App.java").lines())
        .containsExactly("Describe 1");
    assertThat(shell.run(plain).lines()).containsExactly("Describe 1");
  }

  @Test
  void anInterfaceStartsOnlyOnItsFirstUseAndNeedsNoFramework() throws Exception {
    assertThat(shell.run("-n 1", FirstUse.class).lines())
        .containsExactly(
            "[Groups, Multicasts+]", "[Groups, Multicasts+, SendRecv+]", "felix false");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--job first", "-Dfelix.log.level=0", "-J-Dds.log.enabled=false"})
  void aNameOrAFrameworkKeyStartsFelixWithTheRank(String option) throws Exception {
    List<String> lines = shell.run("-n 1 " + option, FirstUse.class).lines();

    assertThat(lines.getFirst()).contains("SendRecv+", "Mpi+");
    assertThat(lines.getLast()).isEqualTo("felix true");
  }

  @Test
  void aKeyOfADriverForOtherHostsHasItOpenAtOnce() throws Exception {
    assertThat(shell.run("-n 1 -Dcanele.tcp.interface=lo", Describe.class).lines())
        .contains("drivers [shm, tcp]");
  }

  @Test
  void infoSaysWhichDriversWorkAndWhyNot() throws Exception {
    assertThat(shell.canele("info", "-Dcanele.tcp.interface=nowhere0").lines())
        .anyMatch(line -> line.matches("driver shm +works.*"))
        .anyMatch(line -> line.matches("driver tcp +cannot run: .*nowhere0.*lo.*"));
  }

  @Test
  void everyCommandHasHelp() throws Exception {
    for (String command :
        List.of("run", "java", "javac", "classpath", "ctl", "info", "bench", "cache", "test")) {
      assertThat(shell.canele(command, "--help").lines())
          .anyMatch(line -> line.matches("Usage: .*" + command + ".*"));
    }
  }

  private static long heap(Result result) {
    return Long.parseLong(result.lines().getLast().substring("heap ".length()));
  }
}
