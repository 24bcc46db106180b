package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.canele.tests.jobs.programs.OnCue;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** It starts first, so that the other classes run while it sleeps. */
@Order(1)
class PausedRankIT {
  private static final String IMPATIENT =
      "-n 2 -Dcanele.engine.silence.millis=500 -Dcanele.engine.unreachable.seconds=5 ";

  /** Longer than the limits above, and than that of a handshake. */
  private static final Duration PAUSE = Duration.ofSeconds(12);

  @RegisterExtension final Shell shell = new Shell();

  private final List<Running> jobs = new ArrayList<>();
  private final List<String> paused = new ArrayList<>();

  /** The jobs share one pause. Of two ranks, the lower dials. */
  @Test
  void aPausedRankIsWaitedForOnEachDriverBeforeAndAfterFirstContact() throws Exception {
    startAndPause(1, "--drivers shm", "strangers send receive");
    startAndPause(0, "--drivers tcp", "strangers receive send");
    startAndPause(1, "--drivers tcp -Dcanele.tcp.tls=true", "talk send receive");

    shell.write("go0", "");
    shell.write("go1", "");
    Thread.sleep(PAUSE);
    for (String pid : paused) {
      shell.signal("CONT", pid);
    }

    for (Running job : jobs) {
      assertThat(job.finish().lines()).contains("0 has 42", "1 has 42");
    }
  }

  private void startAndPause(int rank, String options, String arguments) throws Exception {
    Running job = shell.start(shell.job(IMPATIENT + options, OnCue.class, arguments.split(" ")));
    jobs.add(job);
    paused.add(Long.toString(LivenessIT.rank(job, 2, rank).pid()));
    shell.signal("STOP", paused.getLast());
  }
}
