package org.canele.strategies.prio;

import org.canele.core.strategy.Gate;
import org.canele.core.strategy.Strategy;
import org.osgi.service.component.annotations.Component;

/**
 * Packs and accepts the most urgent first. It asks for large messages a few pieces at a time, so an
 * urgent one waits for those pieces and no more.
 */
@Component
public final class PrioStrategy implements Strategy {
  private static final long PIECE_BYTES = 512 * 1024;

  /** Enough that the next piece has been asked for before the rail runs dry. */
  private static final long AWAITED_BYTES = 4 * PIECE_BYTES;

  @Override
  public String name() {
    return "prio";
  }

  @Override
  public void pack(Gate gate) {
    gate.fill(Gate::mostUrgentSend);
  }

  @Override
  public void askForPieces(Gate gate) {
    Gate.RailView rail = gate.rails().getFirst();
    Gate.LargeReceive receive = gate.mostUrgentLargeReceive();
    while (receive != null && rail.awaitedBytes() < AWAITED_BYTES) {
      receive.ask(rail, PIECE_BYTES);
      receive = gate.mostUrgentLargeReceive();
    }
  }
}
