package org.canele.benchmarks.work;

import java.util.List;
import java.util.Locale;
import java.util.stream.IntStream;

/** What a user can ask for by name: a row of the table, or the sweep that is plotted. */
public enum Benchmark {
  LATENCY("latency, 8 B"),
  LATENCY_64K("latency, 64 KiB"),
  RATE("rate"),
  BANDWIDTH("bandwidth"),
  SHUFFLE("shuffle, 10,000"),
  SWEEP("latency, 0 B to 16 MiB");

  private static final int LARGEST_POWER = 24;

  private final String title;

  Benchmark(String title) {
    this.title = title;
  }

  /** Returns the words that head its row. */
  public String title() {
    return title;
  }

  /** Returns its workload, or for the sweep one for each size. */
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

  /** Returns a time per message in the unit that is usual for this benchmark. */
  public String format(double ns) {
    return switch (this) {
      case RATE -> figure(1e3 / ns, "M/s");
      case BANDWIDTH -> figure(Workload.BANDWIDTH.bytes() / ns, "GB/s");
      default -> ns < 999.5 ? figure(ns, "ns") : figure(ns / 1e3, "us");
    };
  }

  private static String figure(double value, String unit) {
    return String.format(Locale.ROOT, value < 100 ? "%.3g %s" : "%.0f %s", value, unit);
  }

  /** Returns the name on the command line. */
  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT).replace('_', '-');
  }
}
