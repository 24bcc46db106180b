package org.canele.engine.gate;

import static org.canele.engine.packet.Wire.check;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.canele.core.strategy.Strategy;
import org.canele.engine.request.Failure;

/** The messages that a gate's peer has announced, until each has had its last answer. */
final class LargeReceives {
  private final GateContext context;
  private final PeerGate gate;
  private final Map<Long, LargeReceive> byId = new HashMap<>();
  private final List<LargeReceive> withUnasked = new ArrayList<>();
  private boolean strategyDue;

  LargeReceives(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
  }

  boolean isEmpty() {
    return byId.isEmpty();
  }

  List<LargeReceive> transferring() {
    return byId.values().stream().filter(LargeReceive::isTransferring).toList();
  }

  LargeReceive announced(long id, long channel, long tag, long size, int priority, byte[] header) {
    LargeReceive arrival =
        new LargeReceive(context, gate, id, channel, tag, size, priority, header);
    check(byId.putIfAbsent(id, arrival) == null, "two announcements with one id");
    return arrival;
  }

  // A record about an unknown id has crossed the last answer on the wire, and is dropped.

  void chunk(long id, long position, MemorySegment buffer, long at, int size) {
    LargeReceive receive = byId.get(id);
    if (receive != null) {
      receive.chunk(position, buffer, at, size);
    }
  }

  void aborted(long id) {
    LargeReceive receive = byId.get(id);
    if (receive != null) {
      receive.fail(LargeReceive.ABORTED);
    }
  }

  void retract(long id) {
    LargeReceive receive = byId.get(id);
    if (receive != null) {
      receive.retract();
    }
  }

  void hasUnasked(LargeReceive receive) {
    if (!receive.listed) {
      receive.listed = true;
      withUnasked.add(receive);
    }
    reconsider();
  }

  List<LargeReceive> withUnasked() {
    return withUnasked;
  }

  /** Has the strategy look again at what is left to ask for. */
  void reconsider() {
    if (!withUnasked.isEmpty()) {
      strategyDue = true;
      gate.schedule();
    }
  }

  void askForPieces() {
    Strategy strategy = context.strategies.current();
    if (!strategyDue || strategy == null || gate.rails.best() == null) {
      return;
    }
    strategyDue = false;
    dropFullyAsked();
    try {
      if (!withUnasked.isEmpty()) {
        strategy.accept(gate.packer.view());
      }
    } catch (RuntimeException cause) {
      context.strategies.fault("it threw " + cause);
      reconsider();
    }
    dropFullyAsked();
  }

  private void dropFullyAsked() {
    withUnasked.forEach(receive -> receive.listed = receive.unasked() > 0);
    withUnasked.removeIf(receive -> !receive.listed);
  }

  void forget(LargeReceive receive) {
    byId.remove(receive.id);
    gate.farewell.transferEnded();
  }

  /** Refuses the messages that no receive has named its memory for. */
  void refuseWaiting() {
    for (LargeReceive receive : List.copyOf(byId.values())) {
      if (!receive.isTransferring()) {
        receive.refuse();
      }
    }
  }

  void fail(Failure why) {
    List.copyOf(byId.values()).forEach(receive -> receive.fail(why));
    dropFullyAsked();
  }
}
