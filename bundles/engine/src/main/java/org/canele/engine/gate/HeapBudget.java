package org.canele.engine.gate;

/**
 * Divides a part of the heap among the gates, so that their shares never add up to more. Three
 * quarters are divided evenly among all ranks. The rest goes to the gates that open first, because
 * a rank of a large job talks to few of the others.
 */
final class HeapBudget {
  /** A gate takes at most this fraction of what is left for the early ones. */
  private static final int EXTRA_DIVISOR = 16;

  private final long evenShare;
  private long extra;

  HeapBudget(long total, int ranks) {
    extra = total / 4;
    evenShare = (total - extra) / ranks;
  }

  /** Returns a new gate's share, which is at most {@code wanted}. */
  int take(int wanted) {
    long added = Math.clamp(wanted - evenShare, 0, extra / EXTRA_DIVISOR);
    extra -= added;
    return (int) Math.min(wanted, evenShare + added);
  }
}
