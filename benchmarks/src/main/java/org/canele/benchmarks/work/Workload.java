package org.canele.benchmarks.work;

/**
 * One iteration of work for two ranks, the same in C and in Java. Every buffer is an allocation of
 * its own, and no buffer is both sent and received into.
 *
 * @param bytes the length of each message
 * @param messages how many messages rank 0 sends
 * @param buffers how many buffers those messages take in turn, on each rank
 */
public record Workload(Pattern pattern, int bytes, int messages, int buffers) {
  /** Windows of 64 messages of 8 B, each with its own buffer. */
  public static final Workload RATE = new Workload(Pattern.WINDOW, 8, 64, 64);

  /**
   * Windows of 8 messages of 4 MiB that share one buffer on each rank. With a buffer each they
   * would outgrow the cache, and the figure would be that of the machine's memory.
   */
  public static final Workload BANDWIDTH = new Workload(Pattern.WINDOW, 4 << 20, 8, 1);

  /** 10,000 messages of 1 B, each with its own tag and buffer. */
  public static final Workload SHUFFLE = new Workload(Pattern.SHUFFLE, 1, 10_000, 10_000);

  /** Who sends what, and when. */
  public enum Pattern {
    /** A blocking send, answered by another. */
    PING_PONG,
    /** Non-blocking sends and receives, a wait for all, then an empty reply. */
    WINDOW,
    /**
     * Rank 1 posts receives in scrambled order and says so; rank 0 starts the sends in order of
     * tag; a wait for all, then an empty reply. The posting is part of the time.
     */
    SHUFFLE
  }

  /** Returns a ping-pong with messages of this length. */
  public static Workload latency(int bytes) {
    return new Workload(Pattern.PING_PONG, bytes, 1, 1);
  }

  /** Tells whether this rank sends payload. */
  public boolean sends(int rank) {
    return rank == 0 || pattern == Pattern.PING_PONG;
  }

  /** Tells whether this rank receives payload. */
  public boolean receives(int rank) {
    return sends(1 - rank);
  }

  /** Returns the messages of one iteration in both directions, empty replies apart. */
  public int transfers() {
    return sends(1) ? 2 * messages : messages;
  }
}
