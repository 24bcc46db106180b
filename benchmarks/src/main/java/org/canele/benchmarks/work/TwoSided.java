package org.canele.benchmarks.work;

/**
 * The patterns of sends and receives between two ranks. Every buffer is an allocation of its own,
 * and no buffer is both sent and received into.
 */
public enum TwoSided implements Pattern {
  /** A blocking send, answered by another. */
  PING_PONG,
  /** Non-blocking sends and receives, a wait for all, then an empty reply. */
  WINDOW,
  /**
   * Rank 1 posts receives in scrambled order and says so; rank 0 starts the sends in order of tag;
   * a wait for all, then an empty reply. The posting is part of the time.
   */
  SHUFFLE;

  /** Tells whether this rank sends payload. */
  public boolean sends(int rank) {
    return rank == 0 || this == PING_PONG;
  }

  /** Tells whether this rank receives payload. */
  public boolean receives(int rank) {
    return sends(1 - rank);
  }

  @Override
  public long checkedBytes(Workload workload, int rank, int ranks) {
    return receives(rank) ? (long) workload.buffers() * workload.bytes() : 0;
  }

  /** Returns the messages of one iteration in both directions, empty replies apart. */
  @Override
  public int transfers(Workload workload) {
    return sends(1) ? 2 * workload.messages() : workload.messages();
  }
}
