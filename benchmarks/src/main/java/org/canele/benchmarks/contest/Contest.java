package org.canele.benchmarks.contest;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.function.Consumer;
import org.canele.benchmarks.work.Effort;
import org.canele.benchmarks.work.Row;
import org.canele.benchmarks.work.Series;
import org.canele.benchmarks.work.Transport;
import org.canele.benchmarks.work.Workload;

/**
 * The contestants of one transport, taking turns. One that fails or hangs is reported and loses its
 * figures, and the others go on.
 */
public final class Contest implements AutoCloseable {
  /**
   * A peer this many times slower than the best peer takes no more turns at that workload. The
   * placement of the cores cannot explain such a gap, and its turns would take most of the run.
   */
  private static final int HOPELESS = 10;

  /** A peer whose iterations are shorter keeps its turns, lest one disturbed turn put it out. */
  private static final double SLOW_ITERATION_NS = 30e6;

  private record Heat(Row benchmark, Workload workload, Map<Contestant, Series> series) {}

  private interface Step {
    void run(Job job) throws IOException, InterruptedException;
  }

  private final Workspace workspace;
  private final Transport transport;
  private final List<Contestant> contestants;
  private final Duration timeout;
  private final Consumer<String> progress;
  private final Map<Contestant, Job> jobs = new HashMap<>();
  private final List<Contestant> failed = new ArrayList<>();
  private boolean showsTurns;

  /** Makes a contest in which a job that does not answer within {@code timeout} has hung. */
  public Contest(
      Workspace workspace,
      Transport transport,
      List<Contestant> contestants,
      Duration timeout,
      Consumer<String> progress) {
    this.workspace = workspace;
    this.transport = transport;
    this.contestants = contestants;
    this.timeout = timeout;
    this.progress = line -> progress.accept(transport + ": " + line);
  }

  /**
   * Sets whether the progress has every turn's figure, which shows how much luck is in the best.
   */
  public void showTurns(boolean show) {
    showsTurns = show;
  }

  /** Measures the benchmarks, and returns a result for each of their workloads. */
  public List<Result> run(List<? extends Row> benchmarks, Effort effort)
      throws InterruptedException {
    List<Heat> heats = new ArrayList<>();
    for (Row benchmark : benchmarks) {
      benchmark.workloads().forEach(work -> heats.add(new Heat(benchmark, work, new HashMap<>())));
    }
    if (heats.isEmpty()) {
      return List.of();
    }
    for (Contestant contestant : contestants) {
      attempt(contestant, job -> prepare(contestant, job, heats, effort));
    }
    // Repeats are outermost, so that each workload's turns are spread over the whole run.
    for (int repeat = 0; repeat < effort.repeats(); repeat++) {
      if (repeat % Math.ceilDiv(effort.repeats(), 5) == 0) {
        progress.accept(benchmarks + " repeat " + (repeat + 1) + " of " + effort.repeats());
      }
      for (Heat heat : heats) {
        takeTurns(heat);
      }
    }
    return heats.stream().map(this::result).toList();
  }

  private void prepare(Contestant contestant, Job job, List<Heat> heats, Effort effort)
      throws IOException, InterruptedException {
    progress.accept("warming up " + contestant.name());
    for (Heat heat : heats) {
      var series = new Series(job, heat.workload(), effort.round());
      series.prepare(contestant.peer() ? 0 : effort.warmUpTurns());
      heat.series().put(contestant, series);
    }
  }

  private void takeTurns(Heat heat) throws InterruptedException {
    Map<String, Double> turns = new LinkedHashMap<>();
    for (Contestant contestant : contestants) {
      Series series = heat.series().get(contestant);
      if (series != null && !isHopeless(result(heat), contestant)) {
        attempt(contestant, _ -> turns.put(contestant.name(), series.takeTurn()));
      }
    }
    if (showsTurns) {
      var line =
          new StringJoiner(", ", heat.benchmark() + " " + heat.workload().bytes() + " B: ", "");
      turns.forEach((name, ns) -> line.add(name + " " + heat.benchmark().format(ns)));
      progress.accept(line.toString());
    }
  }

  private static boolean isHopeless(Result soFar, Contestant contestant) {
    return contestant.peer()
        && soFar.bestNs(contestant) * soFar.workload().transfers() > SLOW_ITERATION_NS
        && soFar.ratio(contestant).orElse(1) < 1.0 / HOPELESS;
  }

  private void attempt(Contestant contestant, Step step) throws InterruptedException {
    if (failed.contains(contestant)) {
      return;
    }
    Job job = jobs.get(contestant);
    try {
      if (job == null) {
        job = new Job(workspace, contestant, timeout);
        jobs.put(contestant, job);
      }
      step.run(job);
    } catch (IOException e) {
      workspace.checkOpen();
      progress.accept(contestant.name() + " failed: " + e.getMessage());
      failed.add(contestant);
      if (job != null) {
        job.close();
      }
    }
  }

  private Result result(Heat heat) {
    Map<Contestant, List<Double>> turns = new LinkedHashMap<>();
    for (Contestant contestant : contestants) {
      Series series = heat.series().get(contestant);
      turns.put(
          contestant, series == null || failed.contains(contestant) ? List.of() : series.turns());
    }
    return new Result(transport, heat.benchmark(), heat.workload(), turns);
  }

  @Override
  public void close() {
    jobs.values().forEach(Job::close);
  }
}
