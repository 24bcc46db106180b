package org.canele.engine.gate;

import org.canele.engine.match.Channels;
import org.canele.engine.packet.Wrappers;
import org.canele.engine.rail.RailContext;

/** What all gates of one engine share. */
public final class GateContext {
  final RailContext rails;
  final Wrappers wrappers;
  final Channels channels;
  final Strategies strategies;
  final Agenda agenda;
  final int creditBytes;
  final int maxAnnouncements;
  private final long[] counts = new long[Counter.values().length];

  /** Set when the engine starts to shut down. */
  boolean leaving;

  Runnable onPeerEnded = () -> {};

  public GateContext(
      RailContext rails,
      Channels channels,
      Strategies strategies,
      Agenda agenda,
      int creditBytes,
      int maxAnnouncements) {
    this.rails = rails;
    this.wrappers = rails.wrappers();
    this.channels = channels;
    this.strategies = strategies;
    this.agenda = agenda;
    this.creditBytes = creditBytes;
    this.maxAnnouncements = maxAnnouncements;
  }

  @SuppressWarnings("EnumOrdinal") // An EnumMap would box on every count.
  void count(Counter counter) {
    counts[counter.ordinal()]++;
  }

  @SuppressWarnings("EnumOrdinal")
  public long total(Counter counter) {
    return counts[counter.ordinal()];
  }
}
