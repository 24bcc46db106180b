package org.canele.benchmarks.report;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.OptionalDouble;
import java.util.stream.Stream;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Result;

/** Lays results out as a Markdown table that also reads well in a terminal. */
public final class Table {
  private static final String WORKLOAD = "workload";

  private Table() {}

  /** Returns a row for each result: the peers' figures, Canele's, and Canele's ratios. */
  public static String of(List<Result> results) {
    List<String> heads = heads(results);
    List<List<String>> rows = new ArrayList<>(List.of(heads));
    for (Result result : results) {
      Map<String, String> cells = cells(result);
      rows.add(heads.stream().map(head -> cells.getOrDefault(head, "-")).toList());
    }
    var widths = new int[heads.size()];
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        widths[i] = Math.max(widths[i], row.get(i).length());
      }
    }
    List<String> rule = new ArrayList<>();
    for (int i = 0; i < widths.length; i++) {
      rule.add("-".repeat(widths[i] - 1) + (i == 0 ? "-" : ":"));
    }
    rows.add(1, rule);
    var text = new StringBuilder();
    for (List<String> row : rows) {
      for (int i = 0; i < widths.length; i++) {
        String padding = " ".repeat(widths[i] - row.get(i).length());
        text.append("| ").append(i == 0 ? row.get(i) + padding : padding + row.get(i)).append(' ');
      }
      text.append("|\n");
    }
    return text.toString();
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
