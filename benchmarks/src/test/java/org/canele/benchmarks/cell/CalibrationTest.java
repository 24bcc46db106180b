package org.canele.benchmarks.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import org.canele.cell.CellConfig;
import org.junit.jupiter.api.Test;

/** These times are simulated, so they do not depend on the machine that runs the test. */
class CalibrationTest {
  private final Calibration real = new Calibration(CellConfig.DEFAULT);

  @Test
  void theHardwareRowsAreWithinATenthOfThePublishedFigures() {
    assertThat(real.issueNs()).isBetween(3.6, 4.0);
    assertThat(real.lineNs()).isBetween(90.0, 100.0);
    assertThat(real.pointToPoint()).isBetween(0.9 * 25.6, 25.6);
    assertThat(real.allSpes()).isCloseTo(200, withinPercentage(10));
  }

  @Test
  void theRowsFollowTheBussClock() {
    Calibration half =
        new Calibration(CellConfig.DEFAULT.withSpeeds(102_400_000_000L, 25_600_000_000L));

    assertThat(half.pointToPoint()).isCloseTo(real.pointToPoint() / 2, withinPercentage(1));
    assertThat(half.allSpes()).isCloseTo(real.allSpes() / 2, withinPercentage(1));
    assertThat(half.lineNs()).isBetween(1.5 * real.lineNs(), 2 * real.lineNs());
  }
}
