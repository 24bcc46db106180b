package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;

import org.canele.core.driver.PacketWrapper;
import org.canele.core.strategy.Strategy;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.Wire;
import org.canele.engine.rail.ActiveRail;

/** Turns what a gate has to say into packets, and posts them on its best rail. */
final class Packer {
  private final GateContext context;
  private final PeerGate gate;
  private final StrategyView view;

  Packer(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
    this.view = new StrategyView(context, gate);
  }

  StrategyView view() {
    return view;
  }

  /** Sends one small message that has credit, and nothing before it. */
  boolean sendAlone(ActiveRail rail, long channel, long tag, Object memory, long offset, int size) {
    Packet packet = rail.open(Wire.HEADER_BYTES + Wire.DATA_BYTES + size);
    if (packet == null) {
      return false;
    }
    // Memory that fails here fails again on the slow path, where there is a request to tell.
    boolean added = packet.addData(channel, tag, memory, offset, size) == null;
    if (added) {
      gate.credit.spend(size);
    }
    post(rail, packet);
    return added;
  }

  /** Sends the first packet on a new rail. Returns false if there is no room for it yet. */
  boolean greet(ActiveRail rail) {
    Packet packet = rail.isGreeted() ? null : rail.open(Wire.GREETING_BYTES);
    if (packet != null) {
      packet.addGreeting(
          context.rails.incarnation(),
          gate.rails.peerIncarnation(),
          gate.allowance.announcements());
      post(rail, packet);
      if (rail.isLossy()) {
        gate.watchdog.start();
      }
    }
    return rail.isGreeted();
  }

  /** Sends as much as the rail takes. Returns false if it ran out of room. */
  boolean sendAll() {
    ActiveRail rail = gate.rails.best();
    if (rail == null) {
      return true;
    }
    if (!rail.isGreeted() || !gate.sent.resend(rail) || !sendBatch(rail)) {
      return false;
    }
    while (gate.sent.admits()) {
      boolean hadRoom;
      if (gate.outgoingParts.isUnderWay()) {
        hadRoom = sendPart(rail);
      } else if (gate.withheld.owesAnswer()) {
        hadRoom = sendAnswer(rail);
      } else if (canPackRecords()) {
        hadRoom = sendRecords(rail);
      } else if (gate.largeSends.hasChunks()) {
        hadRoom = sendChunk(rail);
      } else {
        break;
      }
      if (!hadRoom) {
        return false;
      }
    }
    return !gate.inbox.isAckDue() || sendBare(rail);
  }

  private boolean sendBatch(ActiveRail rail) {
    Packet batch = gate.batch.packet();
    if (batch == null || !gate.sent.admits()) {
      return true;
    }
    Packet packet = rail.open((int) batch.length());
    if (packet != null) {
      packet.mirror(batch);
      gate.batch.clear();
      post(rail, packet);
    }
    return packet != null;
  }

  private boolean sendPart(ActiveRail rail) {
    int partBytes = rail.partBytes(requireNonNull(gate.outgoingParts.send()).size());
    Packet packet = rail.open(gate.outgoingParts.packetBytes(partBytes));
    if (packet != null) {
      gate.outgoingParts.packNext(packet, partBytes);
      post(rail, packet);
    }
    return packet != null;
  }

  private boolean sendAnswer(ActiveRail rail) {
    Packet packet = rail.open(WithheldSends.ANSWER_BYTES);
    if (packet != null) {
      gate.withheld.packAnswer(packet);
      post(rail, packet);
    }
    return packet != null;
  }

  private boolean sendRecords(ActiveRail rail) {
    Packet packet = rail.open(gate.outbox.packetBytes());
    if (packet != null) {
      packRecords(rail, packet);
      post(rail, packet);
    }
    return packet != null;
  }

  private boolean sendChunk(ActiveRail rail) {
    Packet packet = rail.open(PacketWrapper.MOST_PACKET_BYTES);
    if (packet != null) {
      gate.largeSends.packChunk(packet);
      post(rail, packet);
    }
    return packet != null;
  }

  private boolean canPackRecords() {
    return gate.outbox.hasOneRecord()
        || (!gate.outbox.isEmpty() && context.strategies.current() != null);
  }

  private void packRecords(ActiveRail rail, Packet packet) {
    Strategy strategy = context.strategies.current();
    view.open(packet, rail);
    try {
      if (strategy == null || gate.outbox.hasOneRecord()) {
        view.packOldest();
      } else {
        strategy.pack(view);
        if (!view.hasTakenRecord()) {
          context.strategies.fault("it packed nothing, though records were waiting");
        }
      }
    } catch (RuntimeException | LinkageError cause) {
      context.strategies.fault("it threw " + cause);
    } finally {
      view.close();
    }
  }

  private boolean sendBare(ActiveRail rail) {
    Packet packet = rail.open(Wire.HEADER_BYTES);
    if (packet != null) {
      post(rail, packet);
    }
    return packet != null;
  }

  /** A packet that has stayed empty goes too, as a bare one: a lent buffer must be posted. */
  private void post(ActiveRail rail, Packet packet) {
    if (packet.hasRecords()) {
      packet.seal(gate.sent.nextSequence(), gate.inbox.report(), gate.credit.report());
      if (packet.hasMessage()) {
        gate.sent.markMessage();
      }
      gate.sent.post(rail, packet);
    } else {
      packet.seal(rail.generation(), gate.inbox.report(), gate.credit.report());
      rail.post(packet);
    }
  }
}
