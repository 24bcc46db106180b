package org.canele.benchmarks.work;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** The two-sided benchmarks: a row of the table, or the sweep that is plotted. */
public enum Benchmark implements Row {
  LATENCY("latency, 8 B", "blocking ping-pong of 8 B; half a round trip"),
  LATENCY_64K("latency, 64 KiB", "the same with 64 KiB (shm only)"),
  RATE("rate", "windows of 64 non-blocking sends of 8 B, then an empty reply"),
  BANDWIDTH("bandwidth", "the same with windows of 8 sends of 4 MiB"),
  SHUFFLE(
      "shuffle, 10,000",
      "10,000 receives posted in scrambled order of tag, then their\n"
          + "1 B sends; time per message (shm only)"),
  SWEEP("latency, 0 B to 16 MiB", "latency from 0 B to 16 MiB, as a plot");

  private static final int LARGEST_POWER = 24;

  private final String title;
  private final String help;

  Benchmark(String title, String help) {
    this.title = title;
    this.help = help;
  }

  /** Returns its lines in the command's help. */
  public String help() {
    return help;
  }

  @Override
  public String title() {
    return title;
  }

  /** Returns its workload, or for the sweep one for each size. */
  @Override
  public List<Workload> workloads() {
    return switch (this) {
      case LATENCY -> List.of(Workload.latency(8));
      case LATENCY_64K -> List.of(Workload.latency(64 << 10));
      case RATE -> List.of(Workload.RATE);
      case BANDWIDTH -> List.of(Workload.BANDWIDTH);
      case SHUFFLE -> List.of(Workload.SHUFFLE);
      case SWEEP ->
          IntStream.rangeClosed(-1, LARGEST_POWER)
              .mapToObj(power -> Workload.latency(power < 0 ? 0 : 1 << power))
              .toList();
    };
  }

  /** Tells whether it is measured over this transport. */
  public boolean runsOver(Transport transport) {
    return transport == Transport.SHM || (this != LATENCY_64K && this != SHUFFLE);
  }

  @Override
  public String format(double ns) {
    return switch (this) {
      case RATE -> Figures.rate(ns);
      case BANDWIDTH -> Figures.bandwidth(Workload.BANDWIDTH.bytes(), ns);
      default -> Figures.time(ns);
    };
  }

  /** Returns the name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
