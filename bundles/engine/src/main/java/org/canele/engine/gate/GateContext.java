package org.canele.engine.gate;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.canele.engine.block.Blocks;
import org.canele.engine.match.Channels;
import org.canele.engine.observe.Observers;
import org.canele.engine.packet.Wrappers;
import org.canele.engine.progress.CoarseClock;
import org.canele.engine.rail.RailContext;
import org.canele.engine.settings.EngineSettings;

/** What all gates of one engine share. */
public final class GateContext {
  /** Any thread may change this list. */
  public final List<EndWatcher> endWatchers = new CopyOnWriteArrayList<>();

  final RailContext rails;
  final Wrappers wrappers;
  final Channels channels;
  final Strategies strategies;
  final Agenda agenda;
  final CoarseClock clock;
  final Blocks blocks;
  final GateWatchers watchers;
  final Observers observers = new Observers();
  private final long[] counts = new long[Counter.values().length];

  /** Set when the engine starts to shut down. */
  boolean leaving;

  /** The announcements of all peers that have not had their last answer. */
  long announcementsHeld;

  Runnable onPeerEnded = () -> {};

  public GateContext(
      RailContext rails,
      Channels channels,
      Strategies strategies,
      Agenda agenda,
      CoarseClock clock,
      Blocks blocks) {
    this.rails = rails;
    this.wrappers = rails.wrappers();
    this.channels = channels;
    this.strategies = strategies;
    this.agenda = agenda;
    this.clock = clock;
    this.blocks = blocks;
    this.watchers = new GateWatchers(rails.threads());
  }

  EngineSettings settings() {
    return rails.settings().get();
  }

  @SuppressWarnings("EnumOrdinal") // An EnumMap would box on every count.
  void count(Counter counter) {
    counts[counter.ordinal()]++;
  }

  @SuppressWarnings("EnumOrdinal")
  public Map<String, Long> totals() {
    Map<String, Long> totals = new LinkedHashMap<>();
    for (Counter counter : Counter.values()) {
      totals.put(counter.name().toLowerCase(Locale.ROOT), counts[counter.ordinal()]);
    }
    totals.put("repeated_warnings", rails.threads().repeatedWarnings());
    return totals;
  }
}
