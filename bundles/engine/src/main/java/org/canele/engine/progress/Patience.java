package org.canele.engine.progress;

/**
 * How long a waiter polls before it parks: it spins if it has a core to itself, and then yields.
 *
 * <p>A yield that comes back late has given the core to a thread that keeps it: a compiler, a rank
 * that computes, or the very peer while another core is idle. Each further yield would lose as
 * much, so for a while waiters park instead. The system serves a thread that wakes sooner, and
 * looks for a free core for it (benchmarks swap and collectives-8).
 */
final class Patience {
  private static final long SPIN_NS = 50_000;

  /** With a core of one's own: long enough that the cost of being woken no longer shows. */
  private static final long YIELD_ALONE_NS = 2_000_000;

  private static final long YIELD_CROWDED_NS = 200_000;

  /** Where ranks share cores, a yield also lasts while the others take their turns. */
  private static final long LATE_CROWDED_NS = 1_000_000;

  private static final long NO_YIELDS_NS = 10_000_000;

  private boolean ownCore;
  private long yieldsFromNs = System.nanoTime();

  Patience(boolean ownCore) {
    this.ownCore = ownCore;
  }

  void setOwnCore(boolean own) {
    ownCore = own;
  }

  boolean hasOwnCore() {
    return ownCore;
  }

  /** {@code quietNs} is the time since anything came. */
  boolean spins(long quietNs) {
    return ownCore && quietNs < SPIN_NS;
  }

  boolean yields(long quietNs, long nowNs) {
    return quietNs < (ownCore ? YIELD_ALONE_NS : YIELD_CROWDED_NS) && nowNs - yieldsFromNs >= 0;
  }

  void yielded(long fromNs, long untilNs) {
    if (untilNs - fromNs > (ownCore ? SPIN_NS : LATE_CROWDED_NS)) {
      yieldsFromNs = untilNs + NO_YIELDS_NS;
    }
  }
}
