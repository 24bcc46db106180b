package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.canele.engine.packet.Holder;
import org.canele.engine.packet.Piece;
import org.canele.engine.rail.ActiveRail;
import org.jspecify.annotations.Nullable;

/**
 * What drivers have prepared of one large send: a wrapper of the whole message for each rail. The
 * driver has it while it prepares, and its release undoes the preparation.
 */
final class Prefetches {
  private final List<Piece> wholes = new ArrayList<>(1);
  private int underWay;

  void start(Piece whole, ActiveRail rail) {
    whole.retain(Holder.PREFETCH);
    wholes.add(whole);
    underWay++;
    rail.prefetch(whole);
  }

  boolean isUnderWay() {
    return underWay > 0;
  }

  /** The driver has let go of {@code piece}. Returns false if that is no prefetch. */
  boolean ended(Piece piece) {
    boolean own = piece.isHeldBy(Holder.PREFETCH);
    underWay -= own ? 1 : 0;
    return own;
  }

  @Nullable Object resultOn(ActiveRail rail) {
    for (Piece whole : wholes) {
      if (rail.equals(whole.carrier())) {
        return whole.prefetchResult();
      }
    }
    return null;
  }

  /** A driver whose memory has failed waits for its rail to close. */
  void revoke() {
    for (Piece whole : wholes) {
      if (whole.isHeldBy(Holder.COMPLETION)) {
        requireNonNull(whole.carrier()).failed("a message failed as it was prepared");
      }
    }
  }

  void releaseOn(ActiveRail closed) {
    for (Piece whole : List.copyOf(wholes)) {
      if (closed.equals(whole.carrier())) {
        wholes.remove(whole);
        whole.release(Holder.PREFETCH);
      }
    }
  }

  void releaseAll() {
    wholes.forEach(whole -> whole.release(Holder.PREFETCH));
    wholes.clear();
  }
}
