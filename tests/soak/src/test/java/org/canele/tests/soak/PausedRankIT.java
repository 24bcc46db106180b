package org.canele.tests.soak;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.canele.kit.Eventually;
import org.canele.tests.jobs.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class PausedRankIT {
  @RegisterExtension final Shell shell = new Shell();

  @Test
  void aRankStoppedUnderTrafficLosesItsTcpRailsAndGoesOnWhenContinued() throws Exception {
    try (SoakJob job =
        new SoakJob(
            shell, 2, 1, Shell.QUICK, "--drivers", "tcp", "-Dcanele.engine.silence.millis=200")) {
      // First the rank that dials, then the one that accepts.
      for (int paused : job.everyRank()) {
        job.advance();
        String pid = job.ask(List.of(paused), "pid").getFirst();
        List<Integer> other = List.of(1 - paused);
        long retired = job.sum(other, "counter silent_rails");
        shell.signal("STOP", pid);
        try {
          // The streams may all have been waiting for the paused rank, with nothing owed.
          job.ask(other, "nudge");
          Eventually.holds(() -> assertThat(job.ask(other, "rails")).containsExactly(""));
          assertThat(job.sum(other, "counter silent_rails")).isGreaterThan(retired);
        } finally {
          shell.signal("CONT", pid);
        }
      }
      job.advance();
      assertThat(job.finish()).isPositive();
    }
  }
}
