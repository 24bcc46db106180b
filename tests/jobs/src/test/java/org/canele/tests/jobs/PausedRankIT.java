package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import org.canele.tests.jobs.programs.Blocked;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** It starts first, so that the other classes run while it sleeps. */
@Order(1)
class PausedRankIT {
  @RegisterExtension final Shell shell = new Shell();

  @Test
  void aRankPausedForThirtySecondsIsNotTakenForDead() throws Exception {
    Running job = shell.start(shell.job("-n 2 --drivers tcp", Blocked.class));
    String paused = Long.toString(LivenessIT.rank(job, 2, 1).pid());

    shell.signal("STOP", paused);
    job.process().getOutputStream().close();
    Thread.sleep(30_000);
    shell.signal("CONT", paused);

    Result result = job.finish();
    assertThat(result.status()).as(result.err()).isZero();
  }
}
