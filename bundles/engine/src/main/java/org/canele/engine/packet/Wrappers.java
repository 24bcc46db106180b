package org.canele.engine.packet;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.canele.core.driver.PacketWrapper;

/** An engine's pools. Each wrapper comes out held by {@link Holder#ENGINE}. */
public final class Wrappers {
  /** The buffers are direct, and the JVM's limit for those is by default that of its heap. */
  private static final long MAX_KEPT_BUFFERS =
      Runtime.getRuntime().maxMemory() / 16 / PacketWrapper.MOST_PACKET_BYTES;

  private final Pool<Packet> withBuffer = new Pool<>(pool -> new Packet(pool, true));
  private final Pool<Packet> withoutBuffer = new Pool<>(pool -> new Packet(pool, false));
  private final Pool<Piece> pieces = new Pool<>(Piece::new);

  /** Returns an empty packet in engine memory. */
  public Packet buffered() {
    return withBuffer.take(Holder.ENGINE);
  }

  /** Returns an empty packet for a driver to lend a buffer to. */
  public Packet unbuffered() {
    return withoutBuffer.take(Holder.ENGINE);
  }

  /**
   * Returns a copy of a sealed packet that must wait, so that the driver's memory can go back. It
   * takes only its own length, as thousands of short ones may wait at once.
   */
  public Packet stored(
      MemorySegment source, long offset, int length, long sequence, Holder holder) {
    Packet packet = withoutBuffer.take(holder);
    packet.useBuffer(MemorySegment.ofArray(new byte[length]), 0, length, null);
    packet.copy(source, offset, length, sequence);
    return packet;
  }

  /**
   * Holds a packet that is about to go on {@code rail} until it is acknowledged, and returns it or
   * a copy. Peers that are slow to answer would otherwise each tie up a window of full-sized
   * buffers.
   */
  public Packet keep(Packet packet, Carrier rail) {
    if (withBuffer.liveCount() <= MAX_KEPT_BUFFERS) {
      packet.retain(Holder.UNACKNOWLEDGED);
      return packet;
    }
    return keepCopy(
        packet.buffer(), packet.offset(), (int) packet.length(), packet.sequence(), rail);
  }

  /** As {@link #keep}, for a packet that lies in a driver's memory. */
  public Packet keepCopy(MemorySegment source, long offset, int length, long number, Carrier rail) {
    Packet copy;
    if (withBuffer.liveCount() < MAX_KEPT_BUFFERS) {
      copy = withBuffer.take(Holder.UNACKNOWLEDGED);
      copy.copy(source, offset, length, number);
    } else {
      copy = stored(source, offset, length, number, Holder.UNACKNOWLEDGED);
    }
    copy.setCarrier(rail);
    return copy;
  }

  /** Returns a piece for a range of the owner's message. */
  public Piece piece(Piece.Owner owner, long start, long length) {
    Piece piece = pieces.take(Holder.ENGINE);
    piece.cover(owner, start, length);
    return piece;
  }

  /** Takes back what the driver of a closed rail still had. */
  public void takeBack(Carrier rail) {
    for (Wrapper wrapper : live()) {
      if (rail.equals(wrapper.carrier()) && wrapper.isHeldBy(Holder.COMPLETION)) {
        wrapper.takeBack();
      }
    }
  }

  /** Returns the wrappers that are out of their pools. */
  public List<Wrapper> live() {
    List<Wrapper> live = new ArrayList<>();
    withBuffer.addLiveTo(live);
    withoutBuffer.addLiveTo(live);
    pieces.addLiveTo(live);
    return live;
  }
}
