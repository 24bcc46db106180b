package org.canele.benchmarks.work;

import java.time.Duration;

/**
 * How long to measure. Turns are short and many because the cores of a virtual machine share a
 * cache only some of the time, and every contestant must get to see that.
 *
 * @param warmUpTurns the turns that a JVM takes at each workload before any counts
 * @param repeats the turns that count, for each contestant and workload
 */
public record Effort(Duration round, int warmUpTurns, int repeats) {
  /** The default. */
  public static final Effort FULL = new Effort(Duration.ofMillis(6), 20, 30);

  /** For a first look. */
  public static final Effort QUICK = new Effort(Duration.ofMillis(3), 10, 6);

  /** Returns this effort with another number of repeats. */
  public Effort withRepeats(int count) {
    return new Effort(round, warmUpTurns, count);
  }

  /** Returns the lesser effort for each of the sweep's many sizes, which share their code. */
  public Effort forSweep() {
    return new Effort(round.dividedBy(6), warmUpTurns / 10, Math.ceilDiv(repeats, 3));
  }
}
