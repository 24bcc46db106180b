package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.canele.engine.packet.Piece;

/** The pieces of one message that drivers have. While there is one, its memory is in use. */
final class PostedPieces {
  private final List<Piece> pieces = new ArrayList<>(1);

  boolean isEmpty() {
    return pieces.isEmpty();
  }

  void add(Piece piece) {
    pieces.add(piece);
  }

  void remove(Piece piece) {
    pieces.remove(piece);
  }

  /** Gets the pieces back by the one way there is: closing their rails, which loses nothing. */
  void revoke() {
    for (Piece piece : pieces) {
      requireNonNull(piece.carrier()).failed("a message failed in mid-piece");
    }
  }
}
