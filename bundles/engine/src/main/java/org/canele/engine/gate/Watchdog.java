package org.canele.engine.gate;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import org.canele.engine.packet.Control;
import org.canele.engine.rail.ActiveRail;

/**
 * Retires a lossy rail on which something is owed and nothing comes. That prompts a new connection
 * and condemns nobody, so a peer that is only paused loses nothing by it. It looks a few times in
 * each period of silence, and only while something is owed.
 */
final class Watchdog {
  private static final int LOOKS = 4;

  /** How far a debt had been paid at the last look, and for how many looks that has not changed. */
  private record Stall(long progress, int looks) {
    Stall after(long now) {
      return new Stall(now, now == progress ? looks + 1 : 0);
    }
  }

  private static final Stall NONE = new Stall(-1, 0);

  private final GateContext context;
  private final PeerGate gate;
  private Map<ActiveRail, Stall> packets = new HashMap<>();
  private Map<ActiveRail, Stall> pieces = new HashMap<>();
  private boolean running;

  Watchdog(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
  }

  /** Something is now owed over a lossy rail. */
  void start() {
    if (!running) {
      running = true;
      long periodNs = TimeUnit.MILLISECONDS.toNanos(context.settings().silenceMillis());
      var _ = context.rails.mailbox().postAfter(periodNs / LOOKS, this::look);
    }
  }

  /** Drops what it knows of a closing rail, which would keep its driver's classes loaded. */
  void forget(ActiveRail rail) {
    packets.remove(rail);
    pieces.remove(rail);
  }

  private void look() {
    running = false;
    Map<ActiveRail, Stall> owingPackets = new HashMap<>();
    Map<ActiveRail, Stall> owingPieces = new HashMap<>();
    for (ActiveRail rail : gate.rails.all()) {
      if (rail.lossy && (rail.peerGeneration == 0 || gate.link.waitsOn(rail))) {
        Stall stall =
            packets
                .getOrDefault(rail, NONE)
                .after(rail.peerGeneration == 0 ? 0 : gate.link.acknowledged());
        owingPackets.put(rail, stall);
        if (stall.looks() == 1 && rail.peerGeneration != 0) {
          // A busy peer may only be waiting for a packet to carry its acknowledgement.
          gate.send(new Control(Control.Kind.ACK_REQUEST, 0));
        }
        judge(rail, stall);
      }
      if (rail.lossy && rail.hasLargeTrack() && rail.awaitedBytes() > 0) {
        Stall stall = pieces.getOrDefault(rail, NONE).after(rail.payloadReceived());
        owingPieces.put(rail, stall);
        judge(rail, stall);
      }
    }
    packets = owingPackets;
    pieces = owingPieces;
    if (!packets.isEmpty() || !pieces.isEmpty()) {
      start();
    }
  }

  private void judge(ActiveRail rail, Stall stall) {
    if (stall.looks() >= LOOKS && !rail.hasFailed()) {
      context.count(Counter.SILENT_RAILS);
      rail.failed("silent for " + context.settings().silenceMillis() + " ms");
    }
  }
}
