package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;

import org.canele.engine.packet.Announcement;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.PacketWriter;
import org.canele.engine.packet.Piece;
import org.canele.engine.queue.Node;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.request.Failure;
import org.canele.engine.request.Offer;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * The sender's side of one rendezvous. Its outcome may be known while a driver still has a piece;
 * the request ends only when none has.
 */
final class LargeSend extends Node implements Piece.Owner, SendRequest.Keeper, Offer.Announced {
  final long id;
  private final PeerGate gate;
  private final SendRequest send;

  /** Whether it is among the {@link WithheldSends}, whose indexes the next two belong to. */
  boolean withheld;

  WithheldSends.@Nullable Entry byTag;
  WithheldSends.@Nullable Entry byMask;

  /** The receiver of a trial always answers, and may not know the id when it is asked to. */
  private final boolean trial;

  /** Made on use, since a great many sends may wait. */
  private @Nullable PostedPieces posted;

  private @Nullable Prefetches prefetches;
  private boolean settled;
  private boolean retracting;
  private Failure ifRetracted = Failure.CANCELLED;
  private @Nullable Failure failure;

  LargeSend(PeerGate gate, long id, SendRequest send, boolean trial) {
    this.trial = trial;
    this.gate = gate;
    this.id = id;
    this.send = send;
  }

  boolean isSettled() {
    return settled;
  }

  void matched() {
    gate.withheld.remove(this);
    send.matched();
  }

  /** Returns false if the send's memory has failed, which ends it. */
  boolean announceAgain(PacketWriter packet, Announcement use) {
    Failure why = packet.addAnnouncement(send, id, use);
    if (why != null) {
      memoryFailed(why);
    }
    return why == null;
  }

  void post(Piece piece, ActiveRail rail) {
    piece.setPrefetchResult(prefetches == null ? null : prefetches.resultOn(rail));
    if (posted == null) {
      posted = new PostedPieces();
    }
    posted.add(piece);
    gate.largeSends.withDrivers++;
    rail.post(piece);
  }

  void prefetch(Piece whole, ActiveRail rail) {
    if (prefetches == null) {
      prefetches = new Prefetches();
    }
    prefetches.start(whole, rail);
  }

  boolean isPrefetching() {
    return prefetches != null && prefetches.isUnderWay();
  }

  void railClosed(ActiveRail rail) {
    if (prefetches != null) {
      prefetches.releaseOn(rail);
    }
  }

  @Override
  public void fetched() {
    settle(null);
  }

  @Override
  public void askToBeTold() {
    if (!trial) {
      gate.send(new Control(Control.Kind.TELL, id));
    }
  }

  /** Fixes the outcome. A failure closes the rails that still carry pieces, to get those back. */
  void settle(@Nullable Failure why) {
    if (settled) {
      return;
    }
    settled = true;
    gate.withheld.remove(this);
    Offer offer = send.offer();
    // A peer that has ended may have fetched the message first.
    failure = offer != null && offer.isFetched() ? null : why;
    if (why != null && posted != null) {
      posted.revoke();
    }
    endIfFree();
  }

  private void endIfFree() {
    if (settled && (posted == null || posted.isEmpty()) && !isPrefetching()) {
      if (prefetches != null) {
        prefetches.releaseAll();
      }
      gate.largeSends.forget(this);
      send.end(failure);
    }
  }

  @Override
  public void retract(SendRequest cancelled) {
    if (!retracting) {
      retracting = true;
      gate.withheld.remove(this);
      gate.send(new Control(Control.Kind.RETRACT, id));
    }
  }

  /** Retracts the send, so that it fails with {@code why} unless it has matched. */
  void giveUp(Failure why) {
    ifRetracted = why;
    send.retract();
  }

  void retracted() {
    settle(ifRetracted);
  }

  @Override
  public SendRequest request() {
    return send;
  }

  @Override
  public boolean isIncoming() {
    return false;
  }

  @Override
  public void pieceEnded(Piece piece) {
    if (prefetches != null && prefetches.ended(piece)) {
      gate.schedule();
    } else {
      // What a closed rail did not carry, the receiver asks for again.
      requireNonNull(posted).remove(piece);
      gate.largeSends.withDrivers--;
    }
    endIfFree();
  }

  @Override
  public void memoryFailed(Failure why) {
    gate.send(new Control(Control.Kind.ABORT, id));
    settle(why);
    // Even if the send had succeeded, the rail cannot go on past a piece that it cannot finish.
    if (posted != null) {
      posted.revoke();
    }
    if (prefetches != null) {
      prefetches.revoke();
    }
  }
}
