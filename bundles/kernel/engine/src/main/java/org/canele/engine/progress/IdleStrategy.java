package org.canele.engine.progress;

import org.canele.core.engine.RankThreads;

/**
 * What a waiter does between polls that find nothing: it spins if it has a core to itself, then
 * yields, and at last parks until it is woken. Only the leader uses this.
 *
 * <p>A slow yield means that another thread ran on this core, often the awaited peer. Spinning
 * would only delay that thread, so the waiter stops spinning until a yield returns at once.
 *
 * <p>Short sleeps replace yields in two cases. Unlike parking, they cost the peer no system call.
 * First, a very late yield means that a busy thread, such as a JIT compiler, took the core, and the
 * scheduler gives it back sooner to a thread that slept. Second, ranks that only yield to each
 * other make their core look busy, so the scheduler moves no rank or compiler thread to it.
 */
final class IdleStrategy {
  private static final long SPIN_NS = 50_000;

  /** How long to yield before parking: long enough that the cost of a wake-up is negligible. */
  private static final long YIELD_NS = 2_000_000;

  /** A yield this short ran no other thread: two context switches would take longer. */
  private static final long AT_ONCE_NS = 2_000;

  /** A yield this long counts as late. It is just under the scheduler's shortest time slice. */
  private static final long LATE_NS = 500_000;

  /** Several time slices: how long to avoid yields after a late one, or to take short sleeps. */
  private static final long SLICES_NS = 10_000_000;

  /** Yields on a shared core before the clock is read. Ranks that keep in step need fewer. */
  private static final int UNTIMED_YIELDS = 16;

  /** How long a rank on a shared core then goes on yielding, and the longest short sleep. */
  private static final long SLEEP_NS = 200_000;

  /** Reading the clock costs more than a poll of shared memory. */
  private static final int POLLS_PER_CLOCK = 64;

  /** How often to poll between pauses. It is 0 if the core is shared. */
  int polls;

  /** Whether the machine has a core for each rank. */
  boolean ownCore;

  /** The pauses since something was last found. */
  int pauses;

  private long quietSinceNs;
  private long yieldsFromNs = System.nanoTime();
  private long movedNs = yieldsFromNs;
  private long moveGapNs;

  void setOwnCore(boolean own) {
    ownCore = own;
    polls = own ? POLLS_PER_CLOCK : 0;
  }

  /** Lets go of the lock for a moment, or spins. Returns false if the waiter should park. */
  boolean pause(EngineLock lock, Awaitable condition, RankThreads threads) {
    int timed = pauses++ - (ownCore ? 0 : UNTIMED_YIELDS);
    long nowNs = timed < 0 ? yieldsFromNs : System.nanoTime();
    quietSinceNs = timed <= 0 ? nowNs : quietSinceNs;
    long quietNs = nowNs - quietSinceNs;
    if (polls > 0 && quietNs < SPIN_NS) {
      return true;
    } else if (quietNs >= (ownCore ? YIELD_NS : SLICES_NS)) {
      return false;
    } else if (threads.isCooperative && pauses > 1) {
      threads.noteIdleTurn();
    }
    boolean mayYield = ownCore ? !triesToMove(nowNs) : threads.isCooperative || quietNs < SLEEP_NS;
    boolean yields = mayYield && nowNs - yieldsFromNs >= 0;
    condition.beforeUnlock();
    // A sleep is short beside the wait so far, so it delays the waiter by little.
    lock.pause(yields ? 0 : Math.min(quietNs / 4 + 1, SLEEP_NS));
    if (ownCore && yields) {
      long awayNs = System.nanoTime() - nowNs;
      polls = awayNs < AT_ONCE_NS || awayNs > LATE_NS ? POLLS_PER_CLOCK : 0;
      yieldsFromNs = awayNs > LATE_NS ? nowNs + awayNs + SLICES_NS : nowNs;
    }
    return true;
  }

  /**
   * Tells whether to sleep in order to leave a shared core, since Linux looks for an idle core when
   * a thread wakes. The gaps between tries double, because there may be none. Two ranks that have
   * met on one core part after about 500 round trips, instead of 2,500.
   */
  private boolean triesToMove(long nowNs) {
    long gapNs = nowNs - movedNs;
    if (polls > 0 || gapNs < moveGapNs) {
      return false;
    }
    moveGapNs = gapNs > SLICES_NS ? SPIN_NS : Math.min(2 * gapNs, YIELD_NS);
    movedNs = nowNs;
    return true;
  }
}
