package org.canele.engine.gate;

import java.util.List;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.strategy.Gate;
import org.canele.core.strategy.Strategy;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.EngineError;
import org.canele.engine.packet.PacketWriter;
import org.canele.engine.packet.Wire;
import org.canele.engine.rail.Outlet;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * Turns what waits in a gate into packets. It is also the gate as its strategy sees it: the
 * strategy chooses among the records, and the rules of order and credit are here.
 */
final class Packer implements Gate {
  private final GateContext context;
  private final PeerGate gate;
  private final Link link;
  private final Outbox outbox;

  /** The packet that a strategy may add to, during its call. */
  private @Nullable PacketWriter packet;

  /** Whether a record has left the outbox in that call, even if only to fail. */
  private boolean taken;

  Packer(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
    link = gate.link;
    outbox = gate.outbox;
  }

  /** Sends as much as the rail takes. Returns false if it ran out of room. */
  boolean sendAll() {
    if (gate.rails.best() == null) {
      return true;
    }
    boolean hadRoom = link.catchUp();
    while (hadRoom && link.admits()) {
      if (gate.eager.inParts != null) {
        hadRoom = gate.eager.sendNextPart();
      } else if (gate.withheld.owesAnswer()) {
        Outlet open = link.open(WithheldSends.ANSWER_BYTES, false);
        if (open != null) {
          gate.withheld.packAnswer(open);
        }
        hadRoom = open != null && link.commit();
      } else if (outbox.records == 1
          || (outbox.records > 1 && context.strategies.current() != null)) {
        hadRoom = sendRecords();
      } else if (gate.largeSends.hasChunks()) {
        Outlet open = link.open(PacketWrapper.MOST_PACKET_BYTES, false);
        if (open != null) {
          gate.largeSends.packChunk(open);
        }
        hadRoom = open != null && link.commit();
      } else {
        break;
      }
    }
    return hadRoom && link.sendAck();
  }

  private boolean sendRecords() {
    packet = link.open(outbox.packetBytes(), false);
    if (packet == null) {
      return false;
    }
    Strategy strategy = context.strategies.current();
    taken = false;
    try {
      if (strategy != null && outbox.records > 1) {
        strategy.pack(this);
        if (!taken) {
          context.strategies.fault("it packed nothing, though records were waiting");
        }
      } else if (!packControl() && outbox.firstSend() != null) {
        pack(outbox.firstSend());
      }
    } catch (RuntimeException | LinkageError cause) {
      context.strategies.fault("it threw " + cause);
    } finally {
      packet = null;
    }
    return link.commit();
  }

  @Override
  public boolean packControl() {
    PacketWriter open = packet;
    Control control = open == null ? null : outbox.takeControl(open.room);
    if (open == null || control == null) {
      return false;
    }
    try {
      open.addControl(control);
    } catch (LinkageError ours) {
      throw new EngineError(ours);
    }
    taken = true;
    return true;
  }

  @Override
  public boolean pack(Send choice) {
    try {
      return packet != null
          && gate.eager.inParts == null
          && choice instanceof SendRequest send
          && outbox.mayGoNext(send)
          && pack(send, packet);
    } catch (LinkageError ours) {
      throw new EngineError(ours);
    }
  }

  private boolean pack(SendRequest send, PacketWriter open) {
    Protocol protocol = gate.eager.protocol(send.channel(), send.size(), send.isSynchronous());
    boolean fits =
        protocol == Protocol.WHOLE
            ? open.room >= Wire.DATA_BYTES + send.size()
            : protocol == Protocol.PARTS
                ? Eager.fitsFirstPart(open)
                : open.room >= PacketWriter.announcementBytes(send);
    if (!fits) {
      return false;
    }
    outbox.remove(send);
    taken = true;
    if (protocol == Protocol.WHOLE) {
      gate.eager.writeWhole(send, open);
    } else if (protocol == Protocol.PARTS) {
      gate.eager.writeFirstPart(send, open);
    } else {
      context.count(Counter.ANNOUNCED);
      gate.largeSends.announce(send, open);
    }
    return true;
  }

  @Override
  public int peer() {
    return gate.peer;
  }

  @Override
  public List<? extends RailView> rails() {
    return gate.rails.up();
  }

  @Override
  public List<? extends Gate.LargeReceive> largeReceives() {
    return gate.largeReceives.withUnasked();
  }

  @Override
  public Gate.@Nullable LargeReceive firstLargeReceive() {
    return gate.largeReceives.oldestWithUnasked();
  }

  @Override
  public Gate.@Nullable LargeReceive mostUrgentLargeReceive() {
    return gate.largeReceives.mostUrgentWithUnasked();
  }

  @Override
  public @Nullable Send mostUrgentSend() {
    return outbox.mostUrgentSend();
  }

  @Override
  public @Nullable Send firstSend() {
    return outbox.firstSend();
  }
}
