package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.canele.tests.jobs.programs.Blocked;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Jobs that are killed, paused or left waiting. The shell checks that nothing stays behind. */
class LivenessIT {
  @RegisterExtension final Shell shell = new Shell();

  @ParameterizedTest
  @ValueSource(strings = {"launcher", "rank"})
  void afterSigkillNoProcessAndNoFileIsLeft(String victim) throws Exception {
    Path shm = Files.createDirectory(shell.directory().resolve("shm"));
    Running job = shell.start(shell.job("-n 2 -Dcanele.shm.directory=shm", Blocked.class));
    ProcessHandle rank = rank(job, 2, 1);
    assertThat(shell.ranks()).hasSize(2).contains(rank);
    Files.createFile(shm.resolve(jobDirectory().getFileName() + "-never-unlinked"));
    Path foreign = Files.createFile(shm.resolve("canele-of-another-job"));

    (victim.equals("rank") ? rank : job.process().toHandle()).destroyForcibly();

    assertThat(job.finish().status()).isEqualTo(137);
    await().atMost(Duration.ofSeconds(20)).until(() -> shell.ranks().isEmpty());
    assertThat(list(shm)).containsExactly(foreign);
    assertThat(shell.temporary()).isEmptyDirectory();
  }

  @Test
  void aLauncherKilledWhileItsRanksStartLeavesNothing() throws Exception {
    Running job = shell.start(shell.job("-n 3", Blocked.class));
    await()
        .pollInterval(Duration.ofMillis(10))
        .atMost(Duration.ofSeconds(60))
        .until(() -> !shell.ranks().isEmpty());

    job.process().toHandle().destroyForcibly();

    assertThat(job.finish().status()).isEqualTo(137);
  }

  @Test
  void sigtermEndsTheJobBeforeTheLauncherExits() throws Exception {
    Running job = shell.start(shell.job("-n 2", Blocked.class));
    job.awaitLines(2);

    job.process().toHandle().destroy();

    assertThat(job.finish().status()).isEqualTo(143);
    assertThat(shell.ranks()).isEmpty();
    assertThat(shell.temporary()).isEmptyDirectory();
  }

  @Test
  void twoJobsAtOnceDoNotCollideAndUseNextToNoCpuWhileBlocked() throws Exception {
    Running first = shell.start(shell.job("-n 2 --drivers shm", Blocked.class));
    Running second = shell.start(shell.job("-n 2 --drivers tcp", Blocked.class));
    first.awaitLines(2);
    second.awaitLines(2);
    List<ProcessHandle> all = new ArrayList<>(shell.ranks());
    all.addAll(List.of(first.process().toHandle(), second.process().toHandle()));

    // The first seconds may still hold the compiler's work.
    await()
        .atMost(Duration.ofSeconds(30))
        .untilAsserted(
            () -> {
              Duration before = cpu(all);
              Thread.sleep(2000);
              assertThat(cpu(all).minus(before)).isLessThan(Duration.ofMillis(150));
            });

    assertThat(release(first)).hasSize(2);
    assertThat(shell.ranks()).hasSize(2);
    assertThat(release(second)).hasSize(2);
  }

  private static List<String> release(Running job) throws Exception {
    job.process().getOutputStream().close();
    return job.finish().lines();
  }

  static ProcessHandle rank(Running job, int size, int rank) {
    String line = job.awaitLines(size).stream().sorted().toList().get(rank);
    return ProcessHandle.of(Long.parseLong(line.split(" ")[1])).orElseThrow();
  }

  private static Duration cpu(List<ProcessHandle> processes) {
    return processes.stream()
        .map(process -> process.info().totalCpuDuration().orElseThrow())
        .reduce(Duration.ZERO, Duration::plus);
  }

  private Path jobDirectory() throws IOException {
    return list(shell.temporary()).getFirst();
  }

  private static List<Path> list(Path directory) throws IOException {
    try (Stream<Path> files = Files.list(directory)) {
      return files.toList();
    }
  }
}
