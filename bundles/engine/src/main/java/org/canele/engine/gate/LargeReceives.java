package org.canele.engine.gate;

import static org.canele.engine.packet.Wire.check;

import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import org.canele.core.strategy.Strategy;
import org.canele.engine.match.Arrival;
import org.canele.engine.match.Matcher;
import org.canele.engine.packet.Announcement;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.PacketBuffer;
import org.canele.engine.queue.ByPriority;
import org.canele.engine.request.Failure;
import org.jspecify.annotations.Nullable;

/** The messages that a gate's peer has announced, until each has had its last answer. */
final class LargeReceives {
  private final GateContext context;
  private final PeerGate gate;
  private final Map<Long, LargeReceive> byId = new HashMap<>();
  private final SequencedSet<LargeReceive> withUnasked = new LinkedHashSet<>();

  /** The same by priority, while a strategy has a use for that. */
  private @Nullable ByPriority<LargeReceive> urgent;

  /** The bytes asked for as chunks that have not come. */
  long awaitedInPackets;

  private boolean strategyDue;

  /** The announcements that take up the room promised to the peer. */
  private int kept;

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

  LargeReceive newArrival(long id, long channel, long tag, long size, int priority, byte[] header) {
    return new LargeReceive(context, gate, id, channel, tag, size, priority, header);
  }

  void announced(LargeReceive arrival, Announcement use) {
    arrival.senderWaits = use != Announcement.KEEP;
    if (context.leaving || gate.ending != null) {
      arrival.refuse();
    } else if (use == Announcement.TRIAL) {
      gate.search.trial(arrival);
    } else if (use == Announcement.FOUND) {
      gate.search.found(arrival);
    } else {
      gate.allowance.checkAnnouncements(kept);
      add(arrival);
      arrival.takesRoom = true;
      kept++;
      Matcher matcher = context.channels.get(arrival.channel);
      matcher.deliverOrKeep(arrival, matcher.take(gate.peer, arrival.tag()));
    }
  }

  /** Adds a withheld message that has matched. */
  void addMatched(LargeReceive arrival) {
    add(arrival);
    gate.allowance.countMatchedPastLimit();
  }

  private void add(LargeReceive arrival) {
    check(byId.putIfAbsent(arrival.id, arrival) == null, "two announcements with one id");
  }

  /** The message has been given its memory, or has ended without. */
  void stopsWaiting(LargeReceive arrival) {
    if (arrival.takesRoom) {
      arrival.takesRoom = false;
      kept--;
    }
    gate.search.left(arrival);
  }

  // A record about an unknown id has crossed the last answer on the wire, and is dropped.

  void chunk(long id, long position, PacketBuffer buffer, int at, int size) {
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
    } else {
      // It was withheld, or else the peer has had its last answer and ignores this one.
      gate.send(new Control(Control.Kind.RETRACTED, id));
    }
  }

  void tell(long id) {
    LargeReceive receive = byId.get(id);
    if (receive != null) {
      receive.senderWaits = true;
    } else {
      gate.send(new Control(Control.Kind.DONE, id));
    }
  }

  void hasUnasked(LargeReceive receive) {
    if (withUnasked.add(receive) && urgent != null) {
      urgent.add(receive);
    }
    reconsider();
  }

  void hasNoneUnasked(LargeReceive receive) {
    if (withUnasked.remove(receive) && urgent != null) {
      urgent.remove(receive);
    }
    urgent = withUnasked.isEmpty() ? null : urgent;
  }

  List<LargeReceive> withUnasked() {
    return List.copyOf(withUnasked);
  }

  @Nullable LargeReceive oldestWithUnasked() {
    return withUnasked.isEmpty() ? null : withUnasked.getFirst();
  }

  @Nullable LargeReceive mostUrgentWithUnasked() {
    if (urgent == null && withUnasked.size() > 1) {
      urgent = new ByPriority<>(withUnasked, LargeReceive::priority);
    }
    return urgent == null ? oldestWithUnasked() : urgent.first();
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
    try {
      if (!withUnasked.isEmpty()) {
        strategy.askForPieces(gate.packer);
      }
    } catch (RuntimeException | LinkageError cause) {
      context.strategies.fault("it threw " + cause);
      reconsider();
    }
  }

  void forget(LargeReceive receive) {
    byId.remove(receive.id, receive);
    stopsWaiting(receive);
    gate.farewell.transferEnded();
  }

  /**
   * Leaves in place each lost message that has a complete one behind it. The receive that it was
   * meant for then fails, where it would else be given the later message.
   */
  private void markGaps(long channel, Failure why) {
    boolean followed = false;
    for (Arrival arrival : context.channels.get(channel).waitingMessages().reversed()) {
      if (arrival.status().source() != gate.peer) {
        continue;
      }
      if (!(arrival instanceof LargeReceive announced)) {
        followed = true;
      } else if (followed) {
        announced.lose(why);
      }
    }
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
    byId.values().stream()
        .filter(receive -> !receive.isTransferring())
        .map(receive -> receive.channel)
        .distinct()
        .toList()
        .forEach(channel -> markGaps(channel, why));
    List.copyOf(byId.values()).forEach(receive -> receive.fail(why));
  }
}
