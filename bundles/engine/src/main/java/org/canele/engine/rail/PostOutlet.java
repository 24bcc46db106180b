package org.canele.engine.rail;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import org.canele.core.driver.Profile.Capability;
import org.canele.core.driver.SmallTrack;
import org.canele.engine.packet.Holder;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.PacketBuffer;
import org.jspecify.annotations.Nullable;

/**
 * Writes packets in wrappers, and posts those to the driver. Its promise of room does not last
 * through a poll, so a held packet lies in engine memory and asks for room only as it is committed.
 */
final class PostOutlet extends Outlet {
  private final SmallTrack track;
  private final boolean lends;
  private boolean hasRoom;

  /** The wrapper with the engine's memory, if the packet is written there. */
  private @Nullable Packet own;

  private @Nullable Packet lent;

  PostOutlet(ActiveRail rail, SmallTrack track) {
    super(rail, new PacketBuffer(MemorySegment.NULL));
    this.track = track;
    this.lends = rail.has(Capability.LENDS_BUFFERS);
  }

  @Override
  // Equal segments may differ in their length and their arena.
  @SuppressWarnings({"ReferenceEquality", "MemorySegmentReferenceEquality"})
  public boolean claim(int bytes, boolean held) {
    if (held ? rail.hasFailed() : !askForRoom(bytes)) {
      return false;
    }
    if (lent != null && PacketBuffer.canView(lent.buffer())) {
      buffer = buffer.segment == lent.buffer() ? buffer : rail.views.of(lent.buffer());
      begin((int) lent.offset(), bytes);
    } else {
      own = rail.wrappers.buffered();
      buffer = own.view();
      begin(0, bytes);
    }
    return true;
  }

  @Override
  public boolean canCommit() {
    return hasRoom || askForRoom(length);
  }

  private boolean askForRoom(int bytes) {
    port.armed = false;
    Packet empty = lends ? rail.wrappers.unbuffered() : null;
    try {
      hasRoom = rail.failure == null && track.hasRoom(bytes);
      if (hasRoom && empty != null) {
        track.lend(empty);
        lent = empty;
      }
    } catch (RuntimeException | LinkageError cause) {
      hasRoom = false;
      rail.threw(cause);
    }
    if (!hasRoom && empty != null) {
      empty.release(Holder.ENGINE);
    }
    return hasRoom;
  }

  @Override
  public void commit(long sequence) {
    Packet packet = requireNonNull(lent != null ? lent : own);
    packet.holds(length, sequence);
    if (lent != null && own != null) {
      lent.copy(buffer.segment, start, length, sequence);
      own.release(Holder.ENGINE);
    }
    own = null;
    lent = null;
    hasRoom = false;
    if (rail.lossy && sequence != UNNUMBERED) {
      rail.gate.keep(rail.wrappers.keep(packet, rail));
    }
    packetsSent++;
    bytesSent += length;
    packet.postedOn(rail);
    try {
      track.post(packet);
    } catch (RuntimeException | LinkageError cause) {
      if (!rail.lossy && packet.isHeldBy(Holder.COMPLETION)) {
        // The driver may not know that it has the packet. A second copy does no harm.
        rail.gate.handedBack(packet.buffer(), packet.offset(), length);
      }
      rail.threw(cause);
    }
  }

  @Override
  public void drop() {
    super.drop();
    if (own != null) {
      own.release(Holder.ENGINE);
      own = null;
    }
  }
}
