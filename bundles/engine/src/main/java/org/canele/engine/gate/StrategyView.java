package org.canele.engine.gate;

import java.util.List;
import org.canele.core.strategy.Gate;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.EngineError;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.Wire;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.request.Failure;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/** A gate as its strategy sees it. The strategy chooses; the rules of order and credit are here. */
final class StrategyView implements Gate {
  private final GateContext context;
  private final PeerGate gate;

  private @Nullable Packet packet;
  private @Nullable ActiveRail rail;
  private boolean taken;

  StrategyView(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
  }

  void open(Packet next, ActiveRail carrier) {
    packet = next;
    rail = carrier;
    taken = false;
  }

  void close() {
    packet = null;
    rail = null;
  }

  /** Tells whether a record has left the outbox, even if only to fail. */
  boolean hasTakenRecord() {
    return taken;
  }

  void packOldest() {
    SendRequest send = gate.outbox.firstSend();
    if (!packControl() && send != null) {
      pack(send);
    }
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
    return gate.outbox.mostUrgentSend();
  }

  @Override
  public @Nullable Send firstSend() {
    return gate.outbox.firstSend();
  }

  @Override
  public boolean packControl() {
    Packet open = packet;
    Control control = open == null ? null : gate.outbox.takeControl(open.room());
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
      return tryPack(choice);
    } catch (LinkageError ours) {
      throw new EngineError(ours);
    }
  }

  private boolean tryPack(Send choice) {
    Packet open = packet;
    ActiveRail carrier = rail;
    if (open == null
        || carrier == null
        || gate.outgoingParts.isUnderWay()
        || !(choice instanceof SendRequest send)
        || !gate.outbox.mayGoNext(send)) {
      return false;
    }
    long size = send.size();
    boolean eager =
        size <= carrier.eagerBytes()
            && !send.isSynchronous()
            && gate.credit.available() >= Credit.cost(size)
            && !gate.withheld.hasOn(send.channel());
    if (eager && size > carrier.wholeBytes()) {
      return packFirstPart(send, open, carrier);
    }

    if (open.room() < (eager ? Wire.DATA_BYTES + size : Packet.announcementBytes(send))) {
      return false;
    }
    gate.outbox.remove(send);
    taken = true;
    if (eager) {
      Failure failure =
          open.addData(send.channel(), send.tag(), send.memory(), send.offset(), (int) size);
      if (failure == null) {
        gate.credit.spend((int) size);
      }
      send.end(failure);
    } else {
      context.count(Counter.ANNOUNCED);
      gate.largeSends.announce(send, open);
    }
    return true;
  }

  private boolean packFirstPart(SendRequest send, Packet open, ActiveRail carrier) {
    if (open.room() < OutgoingParts.LEAST_FIRST_RECORD_BYTES) {
      return false;
    }
    gate.outbox.remove(send);
    taken = true;
    gate.outgoingParts.begin(send, open, carrier.partBytes(send.size()));
    return true;
  }
}
