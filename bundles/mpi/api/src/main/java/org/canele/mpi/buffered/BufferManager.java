package org.canele.mpi.buffered;

import static org.canele.mpi.buffered.IdList.NONE;

import java.util.Arrays;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;

/**
 * Decides where messages go in an attached buffer. One thread at a time may use it.
 *
 * <p>A message takes its size plus {@link #OVERHEAD}, exactly as in the standard's model of a
 * circular queue, and goes where the model would put it. Taking less would move the point at which
 * the queue wraps, and could fail where the model has room. Only when the model has none are the
 * other flags and gaps searched, from the newest message on.
 *
 * <pre>
 * offset                   address(id), a multiple of 16
 *   | padding, under 16 B | payload | the rest of OVERHEAD |
 * </pre>
 */
public final class BufferManager {
  /** What a message takes beyond its size: {@code BSEND_OVERHEAD}. */
  public static final int OVERHEAD = 128;

  /** What every payload's address is a multiple of. */
  public static final int ALIGNMENT = 16;

  /** What {@link #allocate} returns when there is no room. */
  public static final int NO_ROOM = -1;

  private static final int NO_GAP = -2;

  private final long capacity;
  private final IntPredicate used;
  private final IdList byAddress = new IdList();
  private final IdList byAge = new IdList();
  private final IdList spare = new IdList();

  // The status array, by id. Its flags are elsewhere, since receivers write them.
  private long[] offsets = new long[8];
  private long[] sizes = new long[8];
  private int idsMade;

  /**
   * Manages {@code capacity} bytes.
   *
   * @param used reads a message's "buffer used" flag; once it says no, the id may be given out
   *     again
   */
  public BufferManager(long capacity, IntPredicate used) {
    this.capacity = capacity;
    this.used = used;
  }

  /** Returns how many messages can wait at once. Every id is less. */
  public static int mostMessages(long capacity) {
    return Math.toIntExact(capacity / OVERHEAD);
  }

  /**
   * Unlinks messages that have been fetched, and returns the id of a new one, or {@link #NO_ROOM}.
   */
  public int allocate(long size) {
    if (size > capacity - OVERHEAD) {
      return NO_ROOM;
    }
    while (byAge.first() != NONE && !used.test(byAge.first())) {
      unlink(byAge.first());
    }
    int before = byAge.last();
    if (!fitsAfter(before, size)) {
      before = fitsAfter(NONE, size) ? NONE : search(before, size);
    }
    return before == NO_GAP ? NO_ROOM : link(before, size);
  }

  /** Returns where a message's payload starts. */
  public long address(int id) {
    return (offsets[id] + ALIGNMENT - 1) & -ALIGNMENT;
  }

  /** Returns the ids that are linked, fetched or not, in the order of their addresses. */
  public int[] linked() {
    return IntStream.iterate(byAddress.first(), id -> id != NONE, byAddress::after).toArray();
  }

  /**
   * Goes on where the last search ended, and stops at the first gap. So a message that stays for
   * long does not make each allocation read all flags.
   */
  private int search(int newest, long size) {
    int start = newest;
    while (start != NONE && !used.test(start)) {
      int fetched = start;
      start = byAddress.before(fetched);
      unlink(fetched);
    }
    int before = start;
    do {
      if (makeRoomAfter(before, start, size)) {
        return before;
      }
      before = byAddress.after(before);
    } while (before != start);
    return NO_GAP;
  }

  /** Unlinks the fetched messages that follow one, up to {@code kept}, until there is room. */
  private boolean makeRoomAfter(int id, int kept, long size) {
    while (!fitsAfter(id, size)) {
      int following = byAddress.after(id);
      if (following == NONE || following == kept || used.test(following)) {
        return false;
      }
      unlink(following);
    }
    return true;
  }

  private boolean fitsAfter(int id, long size) {
    int following = byAddress.after(id);
    return (following == NONE ? capacity : offsets[following]) - end(id) >= size + OVERHEAD;
  }

  private long end(int id) {
    return id == NONE ? 0 : offsets[id] + sizes[id] + OVERHEAD;
  }

  private int link(int before, long size) {
    int id = takeId();
    offsets[id] = end(before);
    sizes[id] = size;
    byAddress.insert(id, before);
    byAge.insert(id, byAge.last());
    return id;
  }

  private void unlink(int id) {
    byAddress.remove(id);
    byAge.remove(id);
    spare.insert(id, NONE);
  }

  private int takeId() {
    int id = spare.first();
    if (id != NONE) {
      spare.remove(id);
      return id;
    }
    if (idsMade == offsets.length) {
      offsets = Arrays.copyOf(offsets, 2 * idsMade);
      sizes = Arrays.copyOf(sizes, 2 * idsMade);
    }
    return idsMade++;
  }
}
