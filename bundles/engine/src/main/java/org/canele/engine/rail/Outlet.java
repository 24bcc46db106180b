package org.canele.engine.rail;

import org.canele.engine.packet.PacketBuffer;
import org.canele.engine.packet.PacketWriter;

/** A rail's small track, as the engine sends on it: claim room, write a packet, and commit it. */
public abstract sealed class Outlet extends PacketWriter permits ClaimOutlet, PostOutlet {
  /** Stands for the sequence number of a packet that has none, and is never sent again. */
  public static final long UNNUMBERED = 0;

  /** Whether the rail's first packet has been sent. */
  public boolean greeted;

  final ActiveRail rail;
  final Port port;
  long packetsSent;
  long bytesSent;

  Outlet(ActiveRail rail, PacketBuffer buffer) {
    super(buffer);
    this.rail = rail;
    this.port = rail.port();
  }

  /**
   * Opens a packet of at most {@code bytes}. Returns false if there is no room.
   *
   * @param held whether the packet may stay open after the present call into the engine
   */
  public abstract boolean claim(int bytes, boolean held);

  /**
   * Tells whether the driver can take the open packet now. Only one that was held may have to wait.
   */
  public boolean canCommit() {
    return true;
  }

  /** Sends the packet, which has been sealed. */
  public abstract void commit(long sequence);

  /** Gives the gate a sealed packet that will not be committed, to send on another rail. */
  public final void handBack() {
    rail.gate.handedBack(buffer.segment, start, length);
  }

  /** Forgets the open packet. */
  public void drop() {
    room = 0;
  }
}
