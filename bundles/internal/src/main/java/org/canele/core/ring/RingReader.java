package org.canele.core.ring;

import static org.canele.core.memory.Segments.asNative;
import static org.canele.core.ring.Ring.INT;
import static org.canele.core.ring.Ring.LONG;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/** The reading end of a {@link Ring}. One thread at a time uses it. */
public final class RingReader {
  private static final int QUARTER = Ring.CAPACITY / 4;

  private static final int FETCHED_AHEAD_BYTES = 2048;

  private final MemorySegment lane;
  private long position;
  private long reported;

  /** Takes what {@link #fetchAhead} reads, or the compiler would drop the reading. */
  @SuppressWarnings("UnusedVariable")
  private int sink;

  /** Starts at the beginning of a ring in native memory that is all zeros. */
  public RingReader(MemorySegment lane) {
    this.lane = lane;
  }

  /** Returns the memory that offsets refer to. */
  public MemorySegment lane() {
    return lane;
  }

  /** Returns the length of the entry at {@link #offset}, or 0 if there is none yet. */
  public int peek() {
    return Ring.length(position, (int) INT.getAcquire(asNative(lane), Ring.offset(position)));
  }

  /** Returns where the next entry is in the lane. */
  public long offset() {
    return Ring.offset(position);
  }

  /** Tells whether an entry of that length ends inside the ring. */
  public boolean fits(int length) {
    return length <= Ring.untilEnd(position);
  }

  /**
   * Asks for the entry's first cache lines all at once. Parsing would meet them one after the other
   * (benchmark rate).
   */
  public void fetchAhead(int length) {
    int sum = 0;
    for (int at = Ring.LINE; at < Math.min(length, FETCHED_AHEAD_BYTES); at += Ring.LINE) {
      sum += asNative(lane).get(ValueLayout.JAVA_BYTE, offset() + at);
    }
    sink = sum;
  }

  /** Tells the writer how far this end has read. */
  public void report() {
    if (reported != position) {
      reported = position;
      LONG.setRelease(asNative(lane), (long) Ring.READ, position);
    }
  }

  /**
   * Passes the entry. Its space goes back at each quarter of the ring, and otherwise with the next
   * {@link #report}, which keeps that off a message's way.
   *
   * @return whether a quarter of the ring has been passed. A writer with no room has at least half
   *     the ring unread, so that is often enough to look whether it sleeps.
   */
  public boolean consume(int length) {
    long before = position;
    position = Ring.next(before, length);
    boolean passed = (before ^ position) >= QUARTER;
    if (passed) {
      report();
    }
    return passed;
  }
}
