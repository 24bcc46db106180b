package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import org.canele.tests.jobs.programs.Collective;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Collectives and multicasts in real processes, with small heaps and at the end of a rank. */
class CollectivesIT {
  @RegisterExtension final Shell shell = new Shell();

  @Test
  void anArrayOfTwoFifthsOfTheHeapIsReduced() throws Exception {
    Result result = shell.run("-n 3 -J-Xmx64m -J-XX:+UseSerialGC", Collective.class, "reduce");

    assertThat(result.lines()).as(result.toString()).containsExactly("right", "right", "right");
  }

  @Test
  void multicastsOfSeveralHeapsReachARankThatReceivesLate() throws Exception {
    Result result = shell.run("-n 4 -J-Xmx64m", Collective.class, "flood");

    assertThat(result.lines()).as(result.toString()).containsExactly("right");
    assertThat(result.status()).isZero();
  }

  @Test
  void aCallThatIsStartedAsMainReturnsReachesTheOthers() throws Exception {
    Result result = shell.run("-n 3", Collective.class, "return");

    assertThat(result.lines()).as(result.toString()).containsExactly("right", "right");
    assertThat(result.status()).isZero();
  }
}
