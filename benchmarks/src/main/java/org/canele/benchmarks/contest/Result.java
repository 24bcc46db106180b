package org.canele.benchmarks.contest;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.Set;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.canele.benchmarks.work.Row;
import org.canele.benchmarks.work.Transport;
import org.canele.benchmarks.work.Workload;

/**
 * The figures for one workload over one transport.
 *
 * @param turns each contestant's nanoseconds per message, repeat by repeat; none if it failed
 */
public record Result(
    Transport transport, Row benchmark, Workload workload, Map<Contestant, List<Double>> turns) {
  /** Returns the contestants in the order of entry. */
  public Set<Contestant> contestants() {
    return turns.keySet();
  }

  /** Tells whether a contestant that is not a C MPI has no figure. */
  public boolean caneleFailed() {
    return contestants().stream().anyMatch(own -> !own.peer() && turnsOf(own).isEmpty());
  }

  /** Returns a contestant's figure, which is its best turn, or NaN if it failed. */
  public double bestNs(Contestant contestant) {
    return turnsOf(contestant).stream().min(Double::compare).orElse(Double.NaN);
  }

  /** Returns how many times faster than the best C MPI a contestant was, if both have a figure. */
  public OptionalDouble ratio(Contestant contestant) {
    return peers()
        .mapToDouble(peer -> bestNs(peer) / bestNs(contestant))
        .filter(Double::isFinite)
        .min();
  }

  /**
   * Returns the median of the ratios within each repeat. A placement of the cores that lasts for a
   * few turns can halve one contestant's best and miss another's, but does not move this.
   */
  public OptionalDouble medianRatio(Contestant contestant) {
    List<Double> own = turnsOf(contestant);
    double[] ratios =
        IntStream.range(0, own.size())
            .mapToDouble(repeat -> bestPeerNs(repeat) / own.get(repeat))
            .filter(Double::isFinite)
            .sorted()
            .toArray();
    int count = ratios.length;
    return count == 0
        ? OptionalDouble.empty()
        : OptionalDouble.of((ratios[(count - 1) / 2] + ratios[count / 2]) / 2);
  }

  /** Says by how much a contestant was slower than the best peer: at best, and in the median. */
  public String slowerBy(Contestant contestant) {
    return String.format(
        Locale.ROOT,
        "%+.1f%% (%+.1f%%)",
        100 / ratio(contestant).orElseThrow() - 100,
        100 / medianRatio(contestant).orElseThrow() - 100);
  }

  private double bestPeerNs(int repeat) {
    return peers()
        .map(this::turnsOf)
        .filter(ns -> repeat < ns.size())
        .mapToDouble(ns -> ns.get(repeat))
        .min()
        .orElse(Double.NaN);
  }

  private Stream<Contestant> peers() {
    return contestants().stream().filter(Contestant::peer);
  }

  private List<Double> turnsOf(Contestant contestant) {
    return turns.getOrDefault(contestant, List.of());
  }
}
