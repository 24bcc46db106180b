package org.canele.engine.rail;

import java.lang.foreign.MemorySegment;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.PacketBuffer;
import org.jspecify.annotations.Nullable;

/** What a gate hears from its rails. Most of it comes from inside a call to a driver. */
public interface RailEvents {
  void received(ActiveRail rail, PacketBuffer buffer, int offset, int length);

  /** A packet is about to go on a lossy rail, and must be kept until it is acknowledged. */
  void keep(Packet packet);

  /** Packets take this rail from now on. */
  void chosen(@Nullable ActiveRail best);

  void handedBack(MemorySegment buffer, long offset, int length);

  /** The rail is about to close, while the memory that its driver has lent is still there. */
  void closing(ActiveRail rail);

  /** The rail has closed, and has handed back what it had. */
  void closed(ActiveRail rail);

  /** Returns the bytes asked for as chunks that have not come. */
  long awaitedInPackets();

  /** A rail has come or gone, or has something to be done about it. */
  void railsChanged();

  /** Asks the peer for an acknowledgement, and returns the last packet that has had one. */
  long requestAcknowledgement();

  /** The peer is given up. {@code cause} follows its name. */
  void unreachable(String cause);
}
