package org.canele.benchmarks.report;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Result;

/** Lays the results of contests out as a table. */
public final class Table {
  private static final String WORKLOAD = "workload";

  private Table() {}

  /** Returns a row for each result: the peers' figures, Canele's, and Canele's ratios. */
  public static String of(List<Result> results) {
    List<String> heads = heads(results);
    var grid = new Grid(heads.toArray(String[]::new));
    for (Result result : results) {
      Map<String, String> cells = cells(result);
      grid.add(heads.stream().map(head -> cells.getOrDefault(head, "-")).toArray(String[]::new));
    }
    return grid.toString();
  }

  private static List<String> heads(List<Result> results) {
    List<Contestant> all =
        results.stream()
            .flatMap(result -> result.contestants().stream())
            .sorted(Comparator.comparing(contestant -> !contestant.peer()))
            .toList();
    Stream<String> ratios =
        all.stream().anyMatch(Contestant::peer)
            ? all.stream().filter(contestant -> !contestant.peer()).map(Table::ratioHead)
            : Stream.empty();
    return Stream.of(Stream.of(WORKLOAD), all.stream().map(Contestant::name), ratios)
        .flatMap(heads -> heads)
        .distinct()
        .toList();
  }

  private static Map<String, String> cells(Result result) {
    Map<String, String> cells = new HashMap<>();
    cells.put(WORKLOAD, result.transport() + " " + result.benchmark().title());
    for (Contestant contestant : result.contestants()) {
      double ns = result.bestNs(contestant);
      cells.put(contestant.name(), Double.isNaN(ns) ? "failed" : result.benchmark().format(ns));
      OptionalDouble ratio = result.ratio(contestant);
      if (ratio.isPresent()) {
        double median = result.medianRatio(contestant).orElseThrow();
        cells.put(
            ratioHead(contestant),
            String.format(Locale.ROOT, "%.2f (%.2f)", ratio.getAsDouble(), median));
      }
    }
    return cells;
  }

  private static String ratioHead(Contestant contestant) {
    return "ratio " + contestant.name().replace("Canele ", "");
  }
}
