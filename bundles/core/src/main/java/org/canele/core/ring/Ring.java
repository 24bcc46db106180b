package org.canele.drivers.shm;

/**
 * The format of the packet ring. Packets start on cache lines, and each begins with its own ready
 * mark, so a short one costs the reader a single cache miss.
 *
 * <pre>
 * | mark | packet ...   | mark | packet ... | mark: WRAP | unused   |
 *   mark = lap (15 bits) | length (17 bits), in the packet's frame
 * </pre>
 *
 * A position counts bytes from the rail's start and never wraps. A mark of another lap means "not
 * yet"; old payload that looks like a mark of this lap is wiped by the writer before the reader can
 * get there.
 */
final class Ring {
  static final int CAPACITY = Layout.RING_BYTES;

  /** As a length: go on at the start of the ring. */
  static final int WRAP = 1;

  static final int LINE = 64;
  private static final int LENGTH_BITS = 17;
  private static final int LAP_SHIFT = Integer.numberOfTrailingZeros(CAPACITY);

  private Ring() {}

  /** Returns where a position lies in its lane. */
  static long offset(long position) {
    return Layout.RING + (position & (CAPACITY - 1));
  }

  static int untilEnd(long position) {
    return CAPACITY - (int) (position & (CAPACITY - 1));
  }

  static int mark(long position, int length) {
    return (int) (position >>> LAP_SHIFT) << LENGTH_BITS | length;
  }

  /** Returns the length in a mark that was written for this position, or else 0. */
  static int length(long position, int mark) {
    int length = mark ^ mark(position, 0);
    return length >>> LENGTH_BITS == 0 ? length : 0;
  }

  /** Returns the position after the entry of that length. */
  static long next(long position, int length) {
    return position + (length == WRAP ? untilEnd(position) : (length + LINE - 1) & -LINE);
  }
}
