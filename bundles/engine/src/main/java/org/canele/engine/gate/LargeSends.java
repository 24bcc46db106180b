package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;
import static org.canele.engine.packet.Wire.check;

import java.util.ArrayDeque;
import java.util.HashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import org.canele.CaneleException.Reason;
import org.canele.core.driver.Profile.Capability;
import org.canele.engine.packet.Announcement;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.Holder;
import org.canele.engine.packet.PacketWriter;
import org.canele.engine.packet.Piece;
import org.canele.engine.queue.KeyedQueues;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.request.Failure;
import org.canele.engine.request.Offer;
import org.canele.engine.request.SendRequest;

/** The sends that a gate has announced, and the pieces of them that the peer is ready for. */
final class LargeSends {

  private record Asked(LargeSend send, Piece piece, int rail) {}

  private final GateContext context;
  private final PeerGate gate;
  private final KeyedQueues<LargeSend> byId = new KeyedQueues<>();
  private final Queue<Asked> forLargeTracks = new ArrayDeque<>();
  private final Queue<Asked> forPackets = new ArrayDeque<>();
  private final Queue<LargeSend> toPrefetch = new ArrayDeque<>();

  /** The rails on which a piece has been left out. Each awaits its closing by the peer. */
  private final Set<ActiveRail> outOfStep = new HashSet<>();

  private long lastId;
  private int peakCount;

  /** The announcements that the peer has promised to keep, from its greeting. */
  int roomAtPeer;

  /** The pieces that drivers have, other than prefetches. */
  int withDrivers;

  LargeSends(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
  }

  boolean hasRoomAtPeer() {
    return byId.keys() - gate.withheld.count < roomAtPeer;
  }

  int peakCount() {
    return peakCount;
  }

  boolean isEmpty() {
    return byId.isEmpty();
  }

  /** Returns the pieces that the peer has asked for and that have not been sent. */
  int pieceCount() {
    return forLargeTracks.size() + forPackets.size() + withDrivers;
  }

  List<SendRequest> requests() {
    return byId.snapshot().stream().map(LargeSend::request).toList();
  }

  void announce(SendRequest request, PacketWriter packet) {
    boolean trial = !hasRoomAtPeer() || gate.withheld.hasOn(request.channel());
    Failure failure =
        packet.addAnnouncement(request, ++lastId, trial ? Announcement.TRIAL : Announcement.KEEP);
    if (failure != null) {
      request.end(failure);
      return;
    }
    LargeSend send = new LargeSend(gate, lastId, request, trial);
    request.keptBy(send);
    byId.add(0, send.id, send);
    peakCount = Math.max(peakCount, byId.keys());
    if (trial) {
      context.count(Counter.WITHHELD);
      gate.withheld.add(send);
    }
    Offer offer = request.offer();
    ActiveRail rail = requireNonNull(gate.rails.best());
    if (offer != null) {
      offer.announcedBy(send, context.leaving);
    } else if (!trial
        && rail.has(Capability.PREFETCHES)
        && request.size() > gate.eager.thresholds.eagerBytes) {
      toPrefetch.add(send);
    }
  }

  /** Called once the announcements are on their way, so that the two overlap. */
  void startPrefetches() {
    for (LargeSend send = toPrefetch.poll(); send != null; send = toPrefetch.poll()) {
      for (ActiveRail rail : gate.rails.up()) {
        if (rail.has(Capability.PREFETCHES) && rail.hasLargeTrack() && !send.isSettled()) {
          send.prefetch(context.wrappers.piece(send, 0, send.request().size()), rail);
        }
      }
    }
  }

  void railClosed(ActiveRail rail) {
    outOfStep.remove(rail);
    if (rail.has(Capability.PREFETCHES)) {
      byId.snapshot().forEach(send -> send.railClosed(rail));
    }
  }

  /** Has the peer report the offers that it fetches, since this rank will wait for them. */
  void awaitOffers() {
    for (SendRequest send : requests()) {
      Offer offer = send.offer();
      if (offer != null) {
        offer.look(true);
      }
    }
  }

  void ready(Control ready) {
    LargeSend send = byId.first(0, ready.id());
    if (send == null || send.isSettled()) {
      leaveOut(ready.rail());
      return;
    }
    check(
        ready.offset() >= 0
            && ready.size() > 0
            && ready.size() <= send.request().size() - ready.offset(),
        "a request for bytes outside the message");
    send.matched();
    Piece piece = context.wrappers.piece(send, ready.offset(), ready.size());
    piece.setReadyBytes(ready.payload());
    if (send.isPrefetching()) {
      context.count(Counter.PUT_OFF);
    }
    (ready.rail() == Control.IN_PACKETS ? forPackets : forLargeTracks)
        .add(new Asked(send, piece, ready.rail()));
    gate.schedule();
  }

  /**
   * Pieces have no header, so after one that is left out the next would land in its place. The peer
   * closes the rail once it has the send's ABORT, which closing it here could lose each time.
   */
  private void leaveOut(int generation) {
    ActiveRail rail = gate.rails.byGeneration(generation);
    if (rail != null) {
      outOfStep.add(rail);
    }
  }

  void answered(Control answer) {
    LargeSend send = byId.first(0, answer.id());
    if (send == null) {
      return;
    }
    switch (answer.kind()) {
      case MATCHED -> send.matched();
      case RETRACTED -> send.retracted();
      case REFUSED -> send.settle(refusal());
      default -> send.settle(null);
    }
  }

  /** The peer is leaving, and cannot itself refuse the messages that it has forgotten. */
  void refuseWithheld() {
    Failure refusal = refusal();
    gate.withheld.all().forEach(send -> send.settle(refusal));
  }

  private Failure refusal() {
    return new Failure(Reason.PEER_GONE, "rank " + gate.peer + " shut down without receiving it");
  }

  /**
   * Posts the pieces in the order in which they were asked for, as their receives were posted. So
   * one that waits for its prefetch holds up those after it.
   */
  void postPieces() {
    while (!forLargeTracks.isEmpty() && !forLargeTracks.element().send().isPrefetching()) {
      Asked asked = forLargeTracks.remove();
      ActiveRail rail = gate.rails.byGeneration(asked.rail());
      if (rail != null
          && rail.hasLargeTrack()
          && !asked.send().isSettled()
          && !outOfStep.contains(rail)) {
        asked.send().post(asked.piece(), rail);
      } else {
        asked.piece().release(Holder.ENGINE);
        leaveOut(asked.rail());
      }
    }
  }

  boolean hasChunks() {
    Asked first = forPackets.peek();
    while (first != null && (first.send().isSettled() || first.piece().remaining() == 0)) {
      forPackets.remove().piece().release(Holder.ENGINE);
      first = forPackets.peek();
    }
    return first != null;
  }

  void packChunk(PacketWriter packet) {
    Asked first = forPackets.element();
    packet.addChunk(first.send().id, first.piece());
  }

  void forget(LargeSend send) {
    if (byId.first(0, send.id) != null) {
      byId.remove(send);
    }
    gate.farewell.transferEnded();
  }

  void fail(Failure why) {
    byId.snapshot().forEach(send -> send.settle(why));
    for (Queue<Asked> queue : List.of(forLargeTracks, forPackets)) {
      queue.forEach(asked -> asked.piece().release(Holder.ENGINE));
      queue.clear();
    }
  }
}
