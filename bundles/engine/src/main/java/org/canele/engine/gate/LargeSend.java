package org.canele.engine.gate;

import org.canele.engine.packet.Control;
import org.canele.engine.packet.Piece;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.request.Failure;
import org.canele.engine.request.Offer;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * The sender's side of one rendezvous. Its outcome may be known while a driver still has a piece;
 * the request ends only when none has.
 */
final class LargeSend implements Piece.Owner, SendRequest.Keeper, Offer.Announced {
  final long id;
  private final PeerGate gate;
  private final SendRequest send;
  private final PostedPieces posted = new PostedPieces();

  private @Nullable Prefetches prefetches;
  private boolean settled;
  private boolean retracting;
  private @Nullable Failure failure;

  LargeSend(PeerGate gate, long id, SendRequest send) {
    this.gate = gate;
    this.id = id;
    this.send = send;
  }

  boolean isSettled() {
    return settled;
  }

  void matched() {
    send.matched();
  }

  void post(Piece piece, ActiveRail rail) {
    piece.setPrefetchResult(prefetches == null ? null : prefetches.resultOn(rail));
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
    gate.send(new Control(Control.Kind.TELL, id));
  }

  /** Fixes the outcome. A failure closes the rails that still carry pieces, to get those back. */
  void settle(@Nullable Failure why) {
    if (settled) {
      return;
    }
    settled = true;
    Offer offer = send.offer();
    // A peer that has ended may have fetched the message first.
    failure = offer != null && offer.isFetched() ? null : why;
    if (why != null) {
      posted.revoke();
    }
    endIfFree();
  }

  private void endIfFree() {
    if (settled && posted.isEmpty() && !isPrefetching()) {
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
      gate.send(new Control(Control.Kind.RETRACT, id));
    }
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
      posted.remove(piece);
      gate.largeSends.withDrivers--;
    }
    endIfFree();
  }

  @Override
  public void memoryFailed(Failure why) {
    gate.send(new Control(Control.Kind.ABORT, id));
    settle(why);
    // Even if the send had succeeded, the rail cannot go on past a piece that it cannot finish.
    posted.revoke();
    if (prefetches != null) {
      prefetches.revoke();
    }
  }
}
