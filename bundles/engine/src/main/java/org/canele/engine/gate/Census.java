package org.canele.engine.gate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.canele.core.engine.EngineStatus.GateState;
import org.canele.core.engine.EngineStatus.Kind;
import org.canele.core.engine.EngineStatus.Waiting;
import org.canele.engine.match.Arrival;
import org.canele.engine.match.Matcher;
import org.canele.engine.progress.CoarseClock;
import org.canele.engine.request.ReceiveRequest;
import org.canele.engine.request.SendRequest;

/** Describes the gates, and all that waits in an engine, for a status report. */
public final class Census {
  private final GateContext context;
  private final Gates gates;

  public Census(GateContext context, Gates gates) {
    this.context = context;
    this.gates = gates;
  }

  public List<GateState> gates() {
    return gates.peers().stream()
        .filter(gate -> gate.rails.isInUse() || gate.ending != null)
        .sorted(Comparator.comparingInt(gate -> gate.peer))
        .map(
            gate ->
                new GateState(gate.peer, state(gate), gate.rails.states(), gate.rails.missing()))
        .toList();
  }

  private static String state(PeerGate gate) {
    if (gate.ending != null) {
      return "ended: " + gate.ending.message();
    }
    return gate.rails.best() == null ? "connecting" : "open";
  }

  /** Returns the operations that have not ended, oldest first. */
  public List<Waiting> waiting() {
    List<Waiting> all = new ArrayList<>();
    for (Matcher channel : context.channels.all()) {
      channel.waitingReceives().forEach(each -> all.add(of(each, channel.name(), "a message")));
      channel.waitingMessages().forEach(each -> all.add(of(each, channel.name())));
    }
    gates.self().waitingSends().forEach(send -> all.add(of(send, "a receive")));
    for (PeerGate gate : gates.peers()) {
      String rail = gate.rails.best() == null ? "a rail" : null;
      for (SendRequest send : gate.outbox.sends()) {
        all.add(of(send, rail != null ? rail : "room in a packet"));
      }
      if (gate.eager.inParts != null) {
        all.add(of(gate.eager.inParts, rail != null ? rail : "its transfer"));
      }
      for (SendRequest send : gate.largeSends.requests()) {
        all.add(of(send, rail != null ? rail : send.hasMatched() ? "its transfer" : "a receive"));
      }
      if (gate.eager.incomingParts.receive() != null) {
        String channel = context.channels.name(gate.eager.incomingParts.channel());
        all.add(
            of(gate.eager.incomingParts.receive(), channel, rail != null ? rail : "its transfer"));
      }
      for (LargeReceive receive : gate.largeReceives.transferring()) {
        String channel = context.channels.name(receive.channel);
        all.add(of(receive.request(), channel, rail != null ? rail : "its transfer"));
      }
    }
    all.sort(Comparator.comparing(Waiting::age).reversed());
    return all;
  }

  private Waiting of(SendRequest send, String stage) {
    String channel = context.channels.name(send.channel());
    return new Waiting(
        Kind.SEND, channel, send.peer(), send.tag(), false, send.size(), send.age(), stage);
  }

  private static Waiting of(ReceiveRequest receive, String channel, String stage) {
    return new Waiting(
        Kind.RECEIVE,
        channel,
        receive.source(),
        receive.tag(),
        receive.isMasked(),
        receive.size(),
        receive.age(),
        stage);
  }

  private static Waiting of(Arrival arrival, String channel) {
    var message = arrival.status();
    return new Waiting(
        Kind.UNEXPECTED,
        channel,
        message.source(),
        message.tag(),
        false,
        message.size(),
        CoarseClock.since(arrival.stamp()),
        "a receive");
  }
}
