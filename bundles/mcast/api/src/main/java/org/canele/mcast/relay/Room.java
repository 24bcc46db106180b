package org.canele.mcast.relay;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The memory that other ranks' multicasts may take at this one. It runs in the engine's steps. */
final class Room {
  /** Charged on top of a message's length, for the objects that describe it. */
  static final int OVERHEAD_BYTES = 512;

  /** Longer copies are made outside the heap. */
  private static final int MAX_HEAP_BYTES = 1 << 30;

  private static final int SHARES = 8;
  private static final long MIN_SHARE_BYTES = 16 << 20;

  private final long maxBytes;

  /** An origin that holds more than this gets no more, so that one cannot take all the room. */
  private final long shareBytes;

  private final Set<Arrivals> waiting = new LinkedHashSet<>();
  private long heldBytes;
  private boolean sharingOut;

  Room(long maxMessageBytes) {
    this.maxBytes = maxMessageBytes + OVERHEAD_BYTES;
    this.shareBytes = Math.max(MIN_SHARE_BYTES, maxMessageBytes / SHARES);
  }

  /** Returns memory for a copy, or null if the heap is full. */
  static @Nullable MemorySegment allocate(long bytes) {
    try {
      return bytes <= MAX_HEAP_BYTES
          ? MemorySegment.ofArray(new byte[(int) bytes])
          : Arena.ofAuto().allocate(bytes);
    } catch (OutOfMemoryError full) {
      return null;
    }
  }

  /** Returns memory that must be {@linkplain #free freed}, or null if there is no room for now. */
  @Nullable MemorySegment take(Arrivals from, long bytes) {
    long cost = bytes + OVERHEAD_BYTES;
    MemorySegment memory =
        cost <= maxBytes - heldBytes && from.heldBytes <= shareBytes ? allocate(bytes) : null;
    if (memory != null) {
      heldBytes += cost;
      from.heldBytes += cost;
    }
    return memory;
  }

  /** Has the relay {@linkplain Relay#admit admitted} when there is room. */
  void await(Arrivals from, Relay relay) {
    from.withoutRoom.add(relay);
    waiting.add(from);
  }

  void free(Arrivals from, MemorySegment memory) {
    heldBytes -= memory.byteSize() + OVERHEAD_BYTES;
    from.heldBytes -= memory.byteSize() + OVERHEAD_BYTES;
    if (!waiting.isEmpty() && !sharingOut) {
      sharingOut = true;
      List.copyOf(waiting).forEach(this::admit);
      sharingOut = false;
    }
  }

  private void admit(Arrivals from) {
    while (!from.withoutRoom.isEmpty()) {
      MemorySegment memory = take(from, from.withoutRoom.getFirst().size());
      if (memory == null) {
        return;
      }
      from.withoutRoom.removeFirst().admit(memory);
    }
    waiting.remove(from);
  }
}
