package org.canele.benchmarks.work;

import java.util.Locale;
import org.canele.benchmarks.work.Row.Unit;

/** The basic two-sided benchmarks. Each is a name on the command line, and a row of the table. */
public enum Benchmark {
  LATENCY("blocking ping-pong of 8 B; half a round trip"),
  LATENCY_64K("the same with 64 KiB (shm only)"),
  RATE("windows of 64 non-blocking sends of 8 B, then an empty reply"),
  BANDWIDTH("the same with windows of 8 sends of 4 MiB"),
  SHUFFLE(
      "10,000 receives posted in scrambled order of tag, then their\n"
          + "1 B sends; time per message (shm only)");

  private final String help;

  Benchmark(String help) {
    this.help = help;
  }

  /** Returns its lines in the command's help. */
  public String help() {
    return help;
  }

  /** Returns its row. */
  public Row row() {
    return switch (this) {
      case LATENCY -> latency(8);
      case LATENCY_64K -> latency(64 << 10);
      case RATE -> new Row("rate", Workload.RATE, Unit.RATE);
      case BANDWIDTH -> new Row("bandwidth", Workload.BANDWIDTH, Unit.BANDWIDTH);
      case SHUFFLE -> new Row("shuffle, 10,000", Workload.SHUFFLE);
    };
  }

  /** Returns the row of a ping-pong with messages of any length. */
  public static Row latency(int bytes) {
    return new Row("latency, " + Figures.size(bytes), Workload.latency(bytes));
  }

  /** Tells whether it is measured over this transport. */
  public boolean runsOver(Transport transport) {
    return transport == Transport.SHM || (this != LATENCY_64K && this != SHUFFLE);
  }

  /** Returns the name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
