package org.canele.mpi.window;

import java.lang.foreign.MemorySegment;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Optional;
import java.util.concurrent.ConcurrentSkipListMap;
import org.canele.Data;
import org.canele.mpi.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/**
 * The memory of a dynamic window. Java has no addresses, so each buffer takes the lowest
 * displacement that is free and a multiple of 8. Any thread may call any method.
 */
public final class Attachments implements Data {
  private static final long SPAN = 1L << 60;

  private final NavigableMap<Long, Attached> byDisplacement = new ConcurrentSkipListMap<>();

  private record Attached(Object base, long displacement, Data data) {
    /** An empty buffer takes a byte, so that no two share a displacement. */
    long end() {
      return displacement + Math.max(1, data.size());
    }
  }

  /** Attaches {@code data}, which is known from now on by the program's {@code base}. */
  public synchronized void attach(Object base, Data data) {
    if (find(base).isPresent()) {
      throw ErrorClass.RMA_ATTACH.error("base is attached already");
    }
    Attached added = new Attached(base, 0, data);
    for (Attached next : byDisplacement.values()) {
      if (added.end() > next.displacement) {
        added = new Attached(base, Math.ceilDiv(next.end(), Long.BYTES) * Long.BYTES, data);
      }
    }
    byDisplacement.put(added.displacement, added);
  }

  /** Undoes {@link #attach}. */
  public synchronized void detach(@Nullable Object base) {
    byDisplacement.remove(displacementOf(base));
  }

  /** Returns where other ranks find an attached buffer, in bytes. */
  public long displacementOf(@Nullable Object base) {
    return find(base).orElseThrow(() -> ErrorClass.BASE.error("base is not attached")).displacement;
  }

  @SuppressWarnings("ReferenceEquality") // Buffers are equal if their contents are.
  private Optional<Attached> find(@Nullable Object base) {
    return byDisplacement.values().stream().filter(each -> each.base == base).findFirst();
  }

  @Override
  public long size() {
    return SPAN;
  }

  @Override
  public void copyOut(long offset, MemorySegment target, long targetOffset, long length) {
    Attached found = holding(offset, length);
    found.data.copyOut(offset - found.displacement, target, targetOffset, length);
  }

  @Override
  public void copyIn(long offset, MemorySegment source, long sourceOffset, long length) {
    Attached found = holding(offset, length);
    found.data.copyIn(offset - found.displacement, source, sourceOffset, length);
  }

  private Attached holding(long offset, long length) {
    Map.Entry<Long, Attached> below = byDisplacement.floorEntry(offset);
    if (below == null || offset + length > below.getKey() + below.getValue().data.size()) {
      throw ErrorClass.RMA_RANGE.error(
          "no attached buffer holds " + length + " bytes at displacement " + offset);
    }
    return below.getValue();
  }
}
