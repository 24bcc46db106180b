package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;

import org.canele.core.driver.PacketWrapper;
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

  /** On a ring a packet costs little, and the peer can read one while the next is filled. */
  private static final int RING_PACKET_BYTES = 1024;

  private final Wrappers wrappers;
  private final Credit credit;
  private @Nullable Packet packet;

  private int mostBytes;

  /** The credit that messages may use with no other check. */
  private int allowance;

  Batch(Wrappers wrappers, Credit credit) {
    this.credit = credit;
    this.wrappers = wrappers;
  }

  @Nullable Packet packet() {
    return packet;
  }

  boolean isEmpty() {
    return packet == null;
  }

  /** Tells whether a message may join what is here, rather than wait for that to leave. */
  boolean hasRoomFor(int size) {
    return packet == null || packet.length() + Wire.DATA_BYTES + size <= mostBytes;
  }

  /** Takes messages from now on, as far as room and credit go, until {@link #close}. */
  void open(boolean forRing) {
    mostBytes = forRing ? RING_PACKET_BYTES : PacketWrapper.MOST_PACKET_BYTES;
    if (packet == null) {
      packet = wrappers.buffered();
    }
    allowance = credit.available();
  }

  /** Takes no more messages: the burst has ended, or one that they may not pass is queued. */
  void close() {
    allowance = 0;
  }

  /** Returns false if the batch does not take the message, or its memory failed. */
  boolean add(long channel, long tag, Object memory, long offset, long size) {
    if (size > MAX_MESSAGE_BYTES
        || Credit.cost(size) > allowance
        || !hasRoomFor((int) size)
        || requireNonNull(packet).addData(channel, tag, memory, offset, (int) size) != null) {
      return false;
    }
    allowance -= Credit.cost(size);
    credit.spend((int) size);
    return true;
  }

  void clear() {
    close();
    if (packet != null) {
      packet.release(Holder.ENGINE);
      packet = null;
    }
  }
}
