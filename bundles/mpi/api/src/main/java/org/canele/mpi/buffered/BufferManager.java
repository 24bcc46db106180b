package org.canele.mpi.buffered;

import static java.util.Objects.requireNonNull;
import static org.canele.mpi.buffered.IdList.NONE;

import java.util.Arrays;
import java.util.NavigableSet;
import java.util.TreeSet;
import java.util.function.IntPredicate;
import java.util.function.IntSupplier;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Decides where messages go in an attached buffer. One thread at a time may use it.
 *
 * <p>A message takes its size plus {@link #OVERHEAD}, exactly as in the standard's model of a
 * circular queue, and goes where the model would put it. Taking less would move the point at which
 * the queue wraps, and could fail where the model has room. Only when the model has none are other
 * gaps used: those that are known, then those of the messages that are said to have been fetched,
 * and last those that a search of all flags finds, from the newest message on.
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

  /** Says that no other message is known to have been fetched. */
  public static final int NO_NEWS = -1;

  private static final int NO_GAP = -2;

  private final long capacity;
  private final IntPredicate used;
  private final IntSupplier fetched;
  private final IdList byAddress = new IdList();
  private final IdList byAge = new IdList();
  private final IdList spare = new IdList();

  // The status array, by id. Its flags are elsewhere, since receivers write them.
  private long[] offsets = new long[8];
  private long[] sizes = new long[8];
  private int idsMade;

  /** The gaps, narrowest first. They are kept from when the model has no room until all is free. */
  private @Nullable NavigableSet<Gap> gaps;

  /** The free bytes that follow the message {@code before}, or that start the buffer. */
  private record Gap(long bytes, int before) implements Comparable<Gap> {
    @Override
    public int compareTo(Gap other) {
      return bytes != other.bytes
          ? Long.compare(bytes, other.bytes)
          : Integer.compare(before, other.before);
    }
  }

  /** Manages {@code capacity} bytes, with nothing but the flags to go by. */
  public BufferManager(long capacity, IntPredicate used) {
    this(capacity, used, () -> NO_NEWS);
  }

  /**
   * Manages {@code capacity} bytes.
   *
   * @param used reads a message's "buffer used" flag; once it says no, the id may be given out
   *     again
   * @param fetched gives a message that has been fetched, and whose flag {@code used} has not shown
   *     clear, or else {@link #NO_NEWS}. It may lag behind the flags, and is asked only when the
   *     model has no room.
   */
  public BufferManager(long capacity, IntPredicate used, IntSupplier fetched) {
    this.capacity = capacity;
    this.fetched = fetched;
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
    if (before == NONE) {
      gaps = null;
    }
    if (!fitsAfter(before, size)) {
      before = fitsAfter(NONE, size) ? NONE : findGap(size);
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

  private int findGap(long size) {
    if (gaps == null) {
      gaps = new TreeSet<>();
      addGap(NONE);
      Arrays.stream(linked()).forEach(this::addGap);
    }
    Gap least = new Gap(size + OVERHEAD, Integer.MIN_VALUE);
    Gap gap = gaps.ceiling(least);
    while (gap == null) {
      int id = fetched.getAsInt();
      if (id == NO_NEWS) {
        return search(byAge.last(), size);
      }
      unlink(id);
      gap = requireNonNull(gaps).ceiling(least);
    }
    return gap.before();
  }

  private void addGap(int before) {
    if (gaps != null && fitsAfter(before, 0)) {
      gaps.add(new Gap(roomAfter(before), before));
    }
  }

  private void removeGap(int before) {
    if (gaps != null) {
      gaps.remove(new Gap(roomAfter(before), before));
    }
  }

  /**
   * Goes on where the last search ended, and stops at the first gap. So a message that stays for
   * long does not make each allocation read all flags.
   */
  private int search(int newest, long size) {
    int start = newest;
    while (start != NONE && !used.test(start)) {
      int free = start;
      start = byAddress.before(free);
      unlink(free);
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
    return roomAfter(id) >= size + OVERHEAD;
  }

  private long roomAfter(int id) {
    int following = byAddress.after(id);
    return (following == NONE ? capacity : offsets[following]) - end(id);
  }

  private long end(int id) {
    return id == NONE ? 0 : offsets[id] + sizes[id] + OVERHEAD;
  }

  private int link(int before, long size) {
    int id = takeId();
    offsets[id] = end(before);
    sizes[id] = size;
    removeGap(before);
    byAddress.insert(id, before);
    addGap(id);
    byAge.insert(id, byAge.last());
    return id;
  }

  private void unlink(int id) {
    int before = byAddress.before(id);
    removeGap(before);
    removeGap(id);
    byAddress.remove(id);
    addGap(before);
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
