package mpi;

import java.lang.foreign.MemorySegment;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Iterator;
import java.util.TreeMap;
import org.canele.mpi.type.Anchored;
import org.jspecify.annotations.Nullable;

/**
 * Finds the direct buffer that a slice was cut from, which the JDK does not tell. A slice keeps
 * that buffer alive, so while a reference here is not cleared its addresses are still its own.
 */
final class Slices {
  private static final int FEWEST_SWEPT = 64;
  private static final TreeMap<Long, WeakReference<ByteBuffer>> BY_ADDRESS = new TreeMap<>();
  private static int sweepAt = FEWEST_SWEPT;
  private static volatile WeakReference<ByteBuffer> latest = new WeakReference<>(null);

  private Slices() {}

  static ByteBuffer allocate(int capacity, int width) {
    return remembered(
        ByteBuffer.allocateDirect(Math.multiplyExact(capacity, width))
            .order(ByteOrder.nativeOrder()));
  }

  static ByteBuffer remembered(ByteBuffer buffer) {
    if (buffer.isDirect() && !latest.refersTo(buffer)) {
      remember(buffer);
    }
    return buffer;
  }

  private static synchronized void remember(ByteBuffer buffer) {
    latest = new WeakReference<>(buffer);
    MemorySegment whole = whole(buffer);
    if (enclosing(whole) == null) {
      BY_ADDRESS.put(whole.address(), latest);
    }
    if (BY_ADDRESS.size() >= sweepAt) {
      BY_ADDRESS.values().removeIf(reference -> reference.refersTo(null));
      sweepAt = Math.max(FEWEST_SWEPT, 2 * BY_ADDRESS.size());
    }
  }

  /** Returns the slice with all that lies before it, as far as that is known. */
  static Object widen(Buffer slice) {
    if (!slice.isDirect()) {
      return slice;
    }
    MemorySegment part = whole(slice);
    MemorySegment around = enclosing(part);
    if (around == null) {
      return slice;
    }
    long origin = part.address() - around.address();
    MemorySegment wider = around.asSlice(0, origin + part.byteSize());
    return new Anchored(slice.isReadOnly() ? wider.asReadOnly() : wider, origin);
  }

  private static synchronized @Nullable MemorySegment enclosing(MemorySegment part) {
    Iterator<WeakReference<ByteBuffer>> below =
        BY_ADDRESS.headMap(part.address(), true).reversed().values().iterator();
    while (below.hasNext()) {
      ByteBuffer buffer = below.next().get();
      MemorySegment around = buffer == null ? null : whole(buffer);
      if (around != null && around.scope().isAlive()) {
        return part.address() + part.byteSize() <= around.address() + around.byteSize()
            ? around
            : null;
      }
      below.remove();
    }
    return null;
  }

  private static MemorySegment whole(Buffer buffer) {
    return MemorySegment.ofBuffer(buffer.duplicate().clear());
  }
}
