package org.canele.core.ring;

import static org.canele.core.memory.Segments.asNative;
import static org.canele.core.ring.Ring.INT;
import static org.canele.core.ring.Ring.LONG;

import java.lang.foreign.MemorySegment;

/** The writing end of a {@link Ring}. One thread at a time uses it. */
public final class RingWriter {
  /** Takes the packets that were never read. */
  public interface Unread {
    /** Takes one, whose bytes are valid during the call. */
    void accept(MemorySegment lane, long offset, int length);
  }

  private final MemorySegment lane;
  private long position;

  /** How far writing may go, as of the last look at the reader's cursor. */
  private long limit = Ring.CAPACITY;

  /** Starts at the beginning of a ring in native memory that is all zeros. */
  public RingWriter(MemorySegment lane) {
    this.lane = lane;
  }

  /** Returns the memory that offsets refer to. */
  public MemorySegment lane() {
    return lane;
  }

  /** Tells whether {@code bytes} fit in one piece at {@link #offset}, and wraps if they must. */
  public boolean makeRoom(int bytes) {
    int untilEnd = Ring.untilEnd(position);
    long end = position + bytes + (bytes > untilEnd ? untilEnd : 0);
    if (end > limit) {
      limit = read() + Ring.CAPACITY;
      if (end > limit) {
        return false;
      }
    }
    if (bytes > untilEnd) {
      publish(Ring.WRAP);
    }
    return true;
  }

  /** Returns where the next packet goes in the lane. */
  public long offset() {
    return Ring.offset(position);
  }

  /** Returns how long the next packet may be. */
  public int room() {
    return (int) Math.min(limit - position, Ring.untilEnd(position));
  }

  /** Hands the reader the packet that has been written at {@link #offset}. */
  public void publish(int length) {
    long next = Ring.next(position, length);
    // Only a load, as a store would take the line from the reader for nothing. In a full ring the
    // word is a mark of the last lap, and is left alone.
    if (Ring.length(next, (int) INT.getOpaque(asNative(lane), Ring.offset(next))) != 0) {
      INT.setOpaque(asNative(lane), Ring.offset(next), 0);
    }
    INT.setRelease(asNative(lane), Ring.offset(position), Ring.mark(position, length));
    position = next;
  }

  /** Passes on each packet past the reader's cursor, which the reader may yet be reading. */
  public void forEachUnread(Unread unread) {
    for (long at = Math.max(read(), position - Ring.CAPACITY); at < position; ) {
      int length = Ring.length(at, (int) INT.getOpaque(asNative(lane), Ring.offset(at)));
      if (length == 0 || length > Ring.untilEnd(at)) {
        return;
      }
      if (length != Ring.WRAP) {
        unread.accept(lane, Ring.offset(at), length);
      }
      at = Ring.next(at, length);
    }
  }

  private long read() {
    return (long) LONG.getVolatile(asNative(lane), (long) Ring.READ);
  }
}
