package org.canele.benchmarks.report;

import com.google.gson.Gson;
import com.google.gson.GsonBuilder;
import com.google.gson.JsonArray;
import com.google.gson.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.work.Effort;

/** Writes a run's figures as JSON. docs/performance.md describes the keys. */
final class Json {
  private static final Gson GSON =
      new GsonBuilder().setPrettyPrinting().disableHtmlEscaping().create();

  record Run(
      List<String> arguments,
      List<String> peers,
      List<String> methods,
      Effort effort,
      Duration elapsed,
      List<String> failures) {}

  private Json() {}

  static String of(Run run, List<Result> rows, List<Result> curve, List<Grid> tables)
      throws IOException {
    var all = new JsonObject();
    all.add("arguments", GSON.toJsonTree(run.arguments()));
    all.addProperty("machine", Machine.hardware());
    all.addProperty("jdk", Machine.jdk());
    all.add("peers", GSON.toJsonTree(run.peers()));
    all.add("methods", GSON.toJsonTree(run.methods()));
    all.addProperty("repeats", run.effort().repeats());
    all.addProperty("rounds", run.effort().rounds());
    all.addProperty("seconds", run.elapsed().toSeconds());
    all.add("failures", GSON.toJsonTree(run.failures()));
    all.add("rows", GSON.toJsonTree(rows.stream().map(Json::of).toList()));
    all.add("sweep", GSON.toJsonTree(curve.stream().map(Json::of).toList()));
    all.add("tables", GSON.toJsonTree(tables.stream().map(Json::of).toList()));
    return GSON.toJson(all) + "\n";
  }

  private static JsonObject of(Result result) {
    var row = new JsonObject();
    row.addProperty("transport", result.transport().toString());
    row.addProperty("workload", result.row().title());
    row.addProperty("bytes", result.row().workload().bytes());
    var contestants = new JsonObject();
    result.contestants().forEach(each -> contestants.add(each.name(), of(result, each)));
    row.add("contestants", contestants);
    return row;
  }

  private static JsonObject of(Result result, Contestant contestant) {
    var entry = new JsonObject();
    entry.addProperty("role", contestant.role().name().toLowerCase(Locale.ROOT));
    List<Double> turns = result.turnsOf(contestant);
    entry.addProperty("failed", turns.isEmpty());
    if (!turns.isEmpty()) {
      entry.addProperty("ns", result.bestNs(contestant));
      if (contestant.role().isOwn()) {
        result.ratio(contestant).ifPresent(ratio -> entry.addProperty("ratio", ratio));
        result.medianRatio(contestant).ifPresent(ratio -> entry.addProperty("medianRatio", ratio));
      }
      // Gson leaves out a null.
      entry.addProperty("allocatedBytes", result.allocatedBytes().get(contestant));
      entry.add("turnsNs", GSON.toJsonTree(turns));
    }
    return entry;
  }

  private static JsonObject of(Grid grid) {
    var rows = new JsonArray();
    for (List<Object> cells : grid.rows()) {
      var row = new JsonObject();
      for (int i = 0; i < cells.size(); i++) {
        row.add(grid.heads().get(i), GSON.toJsonTree(cells.get(i)));
      }
      rows.add(row);
    }
    var table = new JsonObject();
    table.addProperty("title", grid.title());
    table.add("rows", rows);
    return table;
  }
}
