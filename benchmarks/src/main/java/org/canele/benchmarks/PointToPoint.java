package org.canele.benchmarks;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.canele.benchmarks.contest.Contest;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Peer;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.report.Grid;
import org.canele.benchmarks.report.Machine;
import org.canele.benchmarks.report.Plot;
import org.canele.benchmarks.suite.Plan;
import org.canele.benchmarks.suite.Rig;
import org.canele.benchmarks.suite.Suite;
import org.canele.benchmarks.suite.Topic;
import org.canele.benchmarks.work.Benchmark;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Transport;

/** Sends and receives between two ranks, beside the C libraries: a table and a plot. */
final class PointToPoint implements Suite {
  private static final String CANELE = "Canele ";

  @Override
  public List<Topic> topics() {
    return Arrays.stream(Benchmark.values())
        .map(
            row ->
                new Topic(
                    row.toString(),
                    row.help(),
                    Arrays.stream(Transport.values()).filter(row::runsOver).toList()))
        .toList();
  }

  @Override
  public void run(Rig rig) throws IOException, InterruptedException {
    Plan plan = rig.plan();
    boolean sweeps = plan.has(Benchmark.SWEEP.toString());
    if (sweeps) {
      // Now, so that a bad directory is not found out after minutes of measuring.
      Files.createDirectories(plan.output());
    }
    List<Peer> peers = rig.peers(Peer.class, "twin.c");
    List<Result> rows = new ArrayList<>();
    List<Result> sweep = new ArrayList<>();
    for (Transport transport : plan.transports()) {
      try (Contest contest = rig.contest(transport, contestants(rig, peers, transport))) {
        rows.addAll(contest.run(rows(plan, transport), plan.effort()));
        if (sweeps) {
          sweep.addAll(contest.run(List.of(Benchmark.SWEEP), plan.effort().forSweep()));
        }
      }
    }
    rig.print(rows);
    if (!rows.isEmpty()) {
      printMpiCost(rig, rows);
    }
    if (sweeps) {
      plot(rig, sweep);
    }
  }

  /** Returns the chosen rows of the table, in its order. */
  static List<Benchmark> rows(Plan plan, Transport transport) {
    return Arrays.stream(Benchmark.values())
        .filter(row -> row != Benchmark.SWEEP && plan.has(row.toString(), transport))
        .toList();
  }

  private static List<Contestant> contestants(Rig rig, List<Peer> peers, Transport transport) {
    List<Contestant> contestants = new ArrayList<>();
    peers.forEach(peer -> contestants.addAll(peer.contestants(transport, 2)));
    List<String> options = List.of("--drivers", transport.toString(), "--api", "openmpi");
    for (Memory memory : Memory.values()) {
      for (String way : List.of(memory.toString(), Ranks.BY_MPI + memory)) {
        List<String> job = rig.job(2, options, Ranks.class, way, "--orders");
        contestants.add(new Contestant(CANELE + way, false, job));
      }
    }
    return contestants;
  }

  private static void printMpiCost(Rig rig, List<Result> rows) {
    var table =
        new Grid("MPI's time over sendrecv's", Memory.DIRECT.toString(), Memory.HEAP.toString());
    for (Result row : rows) {
      table.add(
          row.transport() + " " + row.benchmark().title(),
          mpiCost(row, Memory.DIRECT),
          mpiCost(row, Memory.HEAP));
    }
    rig.print(table + "(the best turns; in brackets, the median over pairs of turns)");
  }

  /** Lets sendrecv stand where the C libraries do in a result's ratios. */
  private static String mpiCost(Result row, Memory memory) {
    var sendRecv = new Contestant(CANELE + memory, true, List.of());
    var mpi = new Contestant(CANELE + Ranks.BY_MPI + memory, false, List.of());
    Map<String, List<Double>> byName = new HashMap<>();
    row.turns().forEach((contestant, turns) -> byName.put(contestant.name(), turns));
    var turns =
        Stream.of(sendRecv, mpi)
            .collect(
                Collectors.toMap(
                    each -> each, each -> byName.getOrDefault(each.name(), List.of())));
    return new Result(row.transport(), row.benchmark(), row.workload(), turns).slowerBy(mpi);
  }

  private static void plot(Rig rig, List<Result> sweep) throws IOException {
    Path file = rig.plan().output().resolve("latency.png");
    try {
      Plot.write(sweep, Machine.hardware(), file);
    } catch (RuntimeException | LinkageError | InternalError e) {
      // The JDK throws one or another of these, by which part of its font support is missing.
      throw new IOException(
          "cannot draw the plot: "
              + e
              + "\nIt needs fonts. On Debian or Ubuntu: sudo apt-get install fontconfig",
          e);
    }
    rig.print("Plot: " + file);
    if (sweep.stream().anyMatch(Result::caneleFailed)) {
      throw new IOException("Canele failed in the sweep");
    }
  }
}
