package org.canele.engine.gate;

import org.canele.engine.packet.Control;
import org.canele.engine.packet.Piece;
import org.canele.engine.request.Failure;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * The sender's side of one rendezvous. Its outcome may be known while a driver still has a piece;
 * the request ends only when none has.
 */
final class LargeSend implements Piece.Owner, SendRequest.Keeper {
  final long id;
  private final PeerGate gate;
  private final SendRequest send;
  private final PostedPieces posted = new PostedPieces();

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

  void posting(Piece piece) {
    posted.add(piece);
  }

  /** Fixes the outcome. A failure closes the rails that still carry pieces, to get those back. */
  void settle(@Nullable Failure why) {
    if (settled) {
      return;
    }
    settled = true;
    failure = why;
    if (why != null) {
      posted.revoke();
    }
    endIfFree();
  }

  private void endIfFree() {
    if (settled && posted.isEmpty()) {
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
    // What a closed rail did not carry, the receiver asks for again.
    posted.remove(piece);
    endIfFree();
  }

  @Override
  public void memoryFailed(Failure why) {
    gate.send(new Control(Control.Kind.ABORT, id));
    settle(why);
    // Even if the send had succeeded, the rail cannot go on past a piece that it cannot finish.
    posted.revoke();
  }
}
