package org.canele.core.ring;

import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;

/**
 * The format of the packet ring. Packets start on cache lines, and each begins with its own ready
 * mark, so a short one costs the reader a single cache miss.
 *
 * <pre>
 * | mark | packet ...   | mark | packet ... | mark: WRAP | unused   |
 *   mark = lap (15 bits) | length (17 bits), in the packet's frame
 * </pre>
 *
 * The ring lies in a <em>lane</em>, whose first page has the count of bytes read at 0 and the
 * {@link SleepFlag} at 384. The rest of that page, and all from {@link #END} on, is the driver's.
 *
 * <p>A position counts bytes from the rail's start and never wraps. A mark of another lap means
 * "not yet"; old payload that looks like a mark of this lap is wiped by the writer before the
 * reader can get there.
 */
public final class Ring {
  static final int READ = 0;
  static final int ASLEEP = 384;
  private static final int START = 4096;
  static final int CAPACITY = 256 * 1024;

  /** Where the ring ends in its lane. */
  public static final int END = START + CAPACITY;

  static final VarHandle INT = ValueLayout.JAVA_INT.varHandle();
  static final VarHandle LONG = ValueLayout.JAVA_LONG.varHandle();

  /** As a length: go on at the start of the ring. */
  public static final int WRAP = 1;

  static final int LINE = 64;
  private static final int LENGTH_BITS = 17;
  private static final int LAP_SHIFT = Integer.numberOfTrailingZeros(CAPACITY);

  private Ring() {}

  /** Returns where a position lies in its lane. */
  static long offset(long position) {
    return START + (position & (CAPACITY - 1));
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
