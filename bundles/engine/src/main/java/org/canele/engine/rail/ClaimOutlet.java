package org.canele.engine.rail;

import org.canele.core.driver.ClaimTrack;
import org.canele.engine.packet.PacketBuffer;

/** Writes packets in the memory of a driver that has a {@link ClaimTrack}. */
final class ClaimOutlet extends Outlet {
  private final ClaimTrack track;
  private final int capacity;

  ClaimOutlet(ActiveRail rail, ClaimTrack track) {
    super(rail, new PacketBuffer(track.memory()));
    this.track = track;
    this.capacity = buffer.bytes.capacity();
  }

  @Override
  public boolean claim(int bytes, boolean held) {
    port.armed = false;
    int at = -1;
    try {
      at = rail.failure == null ? track.claim(bytes) : at;
    } catch (RuntimeException | LinkageError cause) {
      rail.threw(cause);
    }
    if (at < 0) {
      return false;
    }
    if (at > capacity - bytes) {
      rail.threw(new IndexOutOfBoundsException("a claim at " + at + " ends outside its memory"));
      return false;
    }
    begin(at, bytes);
    return true;
  }

  @Override
  public void commit(long sequence) {
    if (rail.lossy && sequence != UNNUMBERED) {
      rail.gate.keep(rail.wrappers.keepCopy(buffer.segment, start, length, sequence, rail));
    }
    try {
      track.commit(length);
    } catch (RuntimeException | LinkageError cause) {
      if (!rail.lossy) {
        // The driver may not know that it has the packet. A second copy does no harm.
        handBack();
      }
      rail.threw(cause);
    }
    port.armed = false;
    packetsSent++;
    bytesSent += length;
  }
}
