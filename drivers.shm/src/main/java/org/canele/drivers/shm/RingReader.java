package org.canele.drivers.shm;

import static org.canele.drivers.shm.Layout.INT;
import static org.canele.drivers.shm.Layout.LONG;

import java.lang.foreign.MemorySegment;

/** The reading end of a {@link Ring}. One thread at a time uses it. */
final class RingReader {
  private static final int QUARTER = Ring.CAPACITY / 4;

  private final MemorySegment lane;
  private long position;

  RingReader(MemorySegment lane) {
    this.lane = lane;
  }

  /** Returns the length of the entry at {@link #offset}, or 0 if there is none yet. */
  int peek() {
    return Ring.length(position, (int) INT.getAcquire(lane, Ring.offset(position)));
  }

  long offset() {
    return Ring.offset(position);
  }

  boolean fits(int length) {
    return length <= Ring.untilEnd(position);
  }

  /**
   * Gives the entry's space back.
   *
   * @return whether a quarter of the ring has been passed. A writer with no room has at least half
   *     the ring unread, so that is often enough to look whether it sleeps.
   */
  boolean consume(int length) {
    long before = position;
    position = Ring.next(before, length);
    LONG.setRelease(lane, (long) Layout.RING_READ, position);
    return (before ^ position) >= QUARTER;
  }
}
