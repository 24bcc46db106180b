package org.canele.engine.rail;

import java.lang.foreign.MemorySegment;
import java.util.IdentityHashMap;
import org.canele.engine.packet.PacketBuffer;

/** The views of a rail's buffers, so that a driver with a pool of them causes no allocation. */
final class Views {
  /** A driver may also make a new segment for each packet. */
  private static final int MAX_VIEWS = 256;

  private final IdentityHashMap<MemorySegment, PacketBuffer> known = new IdentityHashMap<>(1);

  PacketBuffer of(MemorySegment segment) {
    PacketBuffer view = known.get(segment);
    if (view == null) {
      if (known.size() == MAX_VIEWS) {
        known.clear();
      }
      view = new PacketBuffer(segment);
      known.put(segment, view);
    }
    return view;
  }
}
