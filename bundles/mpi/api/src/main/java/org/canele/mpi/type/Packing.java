package org.canele.mpi.type;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.canele.Data;
import org.canele.mpi.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** Packing and unpacking. The packed form is that of a message, with no header. */
public final class Packing {
  private Packing() {}

  /** Packs {@code items} at {@code position}, and returns the position after them. */
  public static int pack(Typed items, byte @Nullable [] packed, int position) {
    Data data = items.data(Access.READ);
    data.copyOut(0, room(packed, position, data.size(), "outbuf"), position, data.size());
    return position + (int) data.size();
  }

  /** Unpacks {@code items} from {@code position} on, and returns the position after them. */
  public static int unpack(byte @Nullable [] packed, int position, Typed items) {
    Data data = items.data(Access.WRITE);
    data.copyIn(0, room(packed, position, data.size(), "inbuf"), position, data.size());
    return position + (int) data.size();
  }

  /** Returns a packed copy of {@code data}, of any length, which the collector frees. */
  public static MemorySegment copyOf(Data data) {
    MemorySegment copy = scratch(data.size());
    data.copyOut(0, copy, 0, data.size());
    return copy;
  }

  /** Returns memory of any length that any thread may use, which the collector frees. */
  public static MemorySegment scratch(long bytes) {
    long words = Math.ceilDiv(bytes, Long.BYTES);
    return words < Integer.MAX_VALUE / 2
        ? MemorySegment.ofArray(new long[(int) words]).asSlice(0, bytes)
        : Arena.ofAuto().allocate(bytes, Long.BYTES);
  }

  private static MemorySegment room(
      byte @Nullable [] packed, int position, long bytes, String name) {
    byte[] array = ErrorClass.BUFFER.nonNull(packed, name);
    ErrorClass.ARG.nonNegative(position, "position");
    if (bytes > (long) array.length - position) {
      throw ErrorClass.TRUNCATE.error(
          "%s has %s bytes, but %s are needed from position %s on"
              .formatted(name, array.length, bytes, position));
    }
    return MemorySegment.ofArray(array);
  }
}
