package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.nio.file.Files;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.canele.tests.jobs.programs.Deadlock;
import org.canele.tests.jobs.programs.Talk;
import org.canele.tests.jobs.programs.Tenants;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Ranks that are threads behave as processes do. */
class ThreadsIT {
  private static final String PLATFORM_THREADS = "--threads -Dcanele.threads.virtual=false";

  @RegisterExtension final Shell shell = new Shell();

  @ParameterizedTest
  @ValueSource(strings = {PLATFORM_THREADS, Shell.VIRTUAL_THREADS, "--threads=2"})
  void eachRankHasItsOwnStaticsPropertiesStreamsAndHooks(String threads) throws Exception {
    ProcessBuilder job = shell.job("-n 3 --tag-output " + threads, Tenants.class, "state");

    Result result = shell.run(job.redirectInput(shell.write("input", "one\ntwo\n").toFile()));

    assertThat(result.out().lines())
        .as(result.err())
        .containsExactlyInAnyOrder(
            "[1,0]<stdout>:rank 0 has 0000 and reads one on rank-0",
            "[1,1]<stdout>:rank 1 has 1111 and reads null on rank-1",
            "[1,2]<stdout>:rank 2 has 2222 and reads null on rank-2");
    assertThat(result.err().lines())
        .containsExactlyInAnyOrder(
            "[1,0]<stderr>:hook 0", "[1,1]<stderr>:hook 1", "[1,2]<stderr>:hook 2");
    assertThat(result.status()).isZero();
  }

  @Test
  void theLinesOfProcessesAreTaggedAlike() throws Exception {
    assertThat(shell.run("-n 2 --tag-output", Tenants.class, "ring").lines())
        .containsExactly("[1,0]<stdout>:2 1");
  }

  @ParameterizedTest
  @ValueSource(strings = {PLATFORM_THREADS, Shell.VIRTUAL_THREADS})
  void itsThreadsPoolsAndParallelStreamsBelongToIt(String threads) throws Exception {
    assertThat(shell.run("-n 4 " + threads, Tenants.class, "threads").lines())
        .containsExactlyInAnyOrder(
            "stream [00]",
            "stream [11]",
            "stream [22]",
            "stream [33]",
            "late 0",
            "late 1",
            "late 2",
            "late 3");
  }

  @ParameterizedTest
  @CsvSource({"--threads, reference", "--threads=2, 0", "--threads=2, halt"})
  void anExitEndsThatRankAlone(String threads, String how) throws Exception {
    List<String> expected =
        new ArrayList<>(List.of("0 outlives 1", "2 outlives 1", "hook 0", "hook 2"));
    expected.addAll(how.equals("halt") ? List.of() : List.of("hook 1"));

    assertThat(shell.run("-n 3 " + threads, Tenants.class, "exit", how).lines())
        .containsExactlyInAnyOrderElementsOf(expected);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads", "--threads=2"})
  void aFailureStopsTheJobAndEveryRanksHooksRun(String threads) throws Exception {
    Result result = shell.run("-n 3 " + threads, Tenants.class, "exit", "7");

    assertThat(result.out().lines())
        .contains("hook 0", "hook 1", "hook 2")
        .doesNotContain("finally");
    assertThat(result.err())
        .isEqualToIgnoringNewLines("canele: rank 1 ended with status 7, so the job was stopped");
    assertThat(result.status()).isEqualTo(7);
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads", "--threads=2"})
  void withKeepGoingTheOthersHearOfItAndGoOn(String threads) throws Exception {
    Result result = shell.run("-n 3 --keep-going " + threads, Tenants.class, "exit", "7");

    assertThat(result.out().lines()).contains("0 outlives 1", "2 outlives 1");
    assertThat(result.err())
        .isEqualToIgnoringNewLines("canele: rank 1 ended with status 7; the others go on");
    assertThat(result.status()).isEqualTo(7);
  }

  @Test
  void anExitThatCannotBeSeparatedFailsTheJobAndSaysWhy() throws Exception {
    Result result = shell.run("-n 3 --threads", Tenants.class, "exit", "reflection");

    assertThat(result.err())
        .contains("'rank-1' has ended all ranks of its JVM", "through reflection");
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void aNativeLibraryThatTwoRanksLoadIsNamedWithTheWayRound() throws Exception {
    Result result = shell.run("-n 2 --threads", Tenants.class, "native");

    assertThat(result.err()).contains("the native library syslookup", "canele.threads.shared");
    assertThat(result.status()).isEqualTo(1);
  }

  @Test
  void ranksThatNeverGiveUpTheirTurnsDoNotStarveTheOthers() throws Exception {
    String options =
        "-n 6 -J-XX:ActiveProcessorCount=1 --threads -Dcanele.threads.shared="
            + Tenants.Board.class.getName();

    assertThat(shell.run(options, Tenants.class, "spin").lines())
        .hasSize(6)
        .containsOnly("all 6 have come");
  }

  @Test
  void hundredsOfRanksRunInASmallHeap() throws Exception {
    assertThat(
            shell.run("-n 300 -J-Xmx256m " + Shell.VIRTUAL_THREADS, Tenants.class, "ring").lines())
        .containsExactly("300 " + 300 * 299 / 2);
  }

  @Test
  void ranksThatEndTogetherOpenNoOtherDriver() throws Exception {
    Result result =
        shell.run("-n 8 --threads -J-Xlog:class+init:file=init.log", Tenants.class, "ring");

    assertThat(result.lines()).containsExactly("8 28");
    assertThat(shell.directory().resolve("init.log"))
        .content()
        .contains("Initializing 'org/canele/drivers/local/LocalEndpoint'")
        .doesNotContain("Initializing 'org/canele/drivers/shm/ShmEndpoint'");
  }

  @Test
  void aWindowOfAnArrayIsReachedWithNoMessage() throws Exception {
    Result result = shell.run("-n 2 --threads --stats", Tenants.class, "window");

    assertThat(result.out().lines()).as(result.err()).containsExactly("true", "true");
    assertThat(result.err().lines().filter(line -> line.contains(" sent rank ")))
        .hasSize(2)
        .allMatch(line -> line.matches(".* local carried \\d?,?\\d+ bytes.*"));
  }

  @ParameterizedTest
  @ValueSource(strings = {PLATFORM_THREADS, Shell.VIRTUAL_THREADS, "--threads=2"})
  void longCollectivesThatReadInPlaceGiveTheirResults(String threads) throws Exception {
    assertThat(shell.run("-n 3 " + threads, Tenants.class, "sums").lines())
        .containsExactly("true", "true", "true");
  }

  @Test
  void aDeadlockIsToldOf() throws Exception {
    Running job =
        shell.start(
            shell.job(
                "-n 3 -Dcanele.launcher.stall.seconds=1 " + Shell.VIRTUAL_THREADS,
                Deadlock.class,
                "0"));
    await()
        .atMost(Duration.ofSeconds(100))
        .until(() -> Files.readString(job.err()).contains("rank 2 waits for"));
    job.process().destroy();

    assertThat(job.finish().err()).contains("rank 0 has ended", "rank 1 waits for rank 2 to send");
  }

  @Test
  void statisticsAndTheTraceHaveEachRank() throws Exception {
    Result result =
        shell.run("-n 2 --threads --stats --trace t.json -Dcanele.launcher.jmx=true", Talk.class);

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.out().lines()).contains("1049576 101").hasSize(2);
    assertThat(result.err())
        .contains("rank 0 sent rank 1 1,049,576 bytes in 101 messages; local carried");
    assertThat(Files.readString(shell.directory().resolve("t.json")))
        .contains("local to rank 0 opened", "local to rank 1 opened");
  }

  @ParameterizedTest
  @ValueSource(strings = {"--threads=0", "--threads=x", "--threads=2,2", "--threads=5000"})
  void aWrongCountIsRefused(String option) throws Exception {
    Result result = shell.run("-n 2 " + option, Tenants.class, "ring");

    assertThat(result.err()).contains("Invalid value for option '--threads'");
    assertThat(result.status()).isEqualTo(2);
  }
}
