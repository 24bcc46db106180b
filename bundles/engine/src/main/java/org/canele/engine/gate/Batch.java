package org.canele.engine.gate;

import org.canele.engine.packet.Holder;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.Wire;
import org.canele.engine.packet.Wrappers;
import org.jspecify.annotations.Nullable;

/**
 * The next packet of a burst, filled as short sends come, where the strategy would pack them in
 * order anyway. They then need no queue and no request (benchmark rate). It lies in engine memory,
 * so it belongs to no rail, and it goes before everything in the {@link Outbox}.
 */
final class Batch {
  /** Above this, a second copy costs more than the queue. */
  static final int MAX_MESSAGE_BYTES = 512;

  private final Wrappers wrappers;
  private @Nullable Packet packet;

  Batch(Wrappers wrappers) {
    this.wrappers = wrappers;
  }

  @Nullable Packet packet() {
    return packet;
  }

  boolean isEmpty() {
    return packet == null;
  }

  boolean hasRoomFor(int size) {
    return packet == null || packet.room() >= Wire.DATA_BYTES + size;
  }

  /** Returns false if the memory failed. */
  boolean add(long channel, long tag, Object memory, long offset, int size) {
    if (packet == null) {
      packet = wrappers.buffered();
    }
    return packet.addData(channel, tag, memory, offset, size) == null;
  }

  void clear() {
    if (packet != null) {
      packet.release(Holder.ENGINE);
      packet = null;
    }
  }
}
