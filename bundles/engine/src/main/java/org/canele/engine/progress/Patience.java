package org.canele.engine.progress;

/**
 * How long a waiter polls before it parks: it spins if it has a core to itself, and then yields.
 *
 * <p>A yield that does not come back at once has let another thread run, often the very peer, which
 * spinning would only keep waiting. So waiters yield without spinning until one does. Both threads
 * stay runnable meanwhile, which is what makes the system part them.
 *
 * <p>A yield that comes back late has given the core to a thread that keeps it: a compiler, or a
 * rank that computes. Each further yield would lose as much, so for a while waiters spin and then
 * park instead. The system serves a thread that wakes sooner. Where ranks share cores, late yields
 * are the rule, and parking costs more.
 */
final class Patience {
  private static final long SPIN_NS = 50_000;

  /** Long enough that the cost of being woken no longer shows. */
  private static final long YIELD_NS = 2_000_000;

  /** More than a system call, and less than two switches between threads. */
  private static final long AT_ONCE_NS = 2_000;

  /** Less than the shortest time slice. */
  private static final long LATE_NS = 500_000;

  private static final long NO_YIELDS_NS = 10_000_000;

  /** Whether the machine has a core for each rank. */
  private boolean ownCore;

  /** Whether, besides, no other thread has been found on this one. */
  private boolean alone;

  private long yieldsFromNs = System.nanoTime();

  Patience(boolean ownCore) {
    setOwnCore(ownCore);
  }

  void setOwnCore(boolean own) {
    ownCore = own;
    alone = own;
  }

  /** {@code quietNs} is the time since anything came. */
  boolean spins(long quietNs) {
    return alone && quietNs < SPIN_NS;
  }

  boolean yields(long quietNs, long nowNs) {
    return quietNs < YIELD_NS && nowNs - yieldsFromNs >= 0;
  }

  void yielded(long fromNs, long untilNs) {
    long awayNs = untilNs - fromNs;
    alone = ownCore && (awayNs < AT_ONCE_NS || awayNs > LATE_NS);
    if (ownCore && awayNs > LATE_NS) {
      yieldsFromNs = untilNs + NO_YIELDS_NS;
    }
  }
}
