package org.canele.engine.packet;

/** The rail that a wrapper was posted on. */
public interface Carrier {
  /** Has the rail closed once the present call to its driver has returned. */
  void failed(String cause);

  /** The piece is no longer with the driver. */
  void pieceEnded(Piece piece);
}
