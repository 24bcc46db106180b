package org.canele.benchmarks.contest;

import java.util.Map;
import java.util.OptionalDouble;
import org.canele.benchmarks.work.Benchmark;
import org.canele.benchmarks.work.Transport;
import org.canele.benchmarks.work.Workload;

/**
 * The figures for one workload over one transport.
 *
 * @param ns each contestant's time per message, in the order of entry; NaN for one that failed
 */
public record Result(
    Transport transport, Benchmark benchmark, Workload workload, Map<Contestant, Double> ns) {
  /** Returns how many times faster than the best C MPI a contestant was, if both have a figure. */
  public OptionalDouble ratio(Contestant contestant) {
    double own = ns.getOrDefault(contestant, Double.NaN);
    return ns.entrySet().stream()
        .filter(entry -> entry.getKey().peer())
        .mapToDouble(entry -> entry.getValue() / own)
        .filter(Double::isFinite)
        .min();
  }
}
