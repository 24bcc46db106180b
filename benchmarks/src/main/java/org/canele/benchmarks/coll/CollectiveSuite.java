package org.canele.benchmarks.coll;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import org.canele.benchmarks.contest.Contest;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Peer;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.suite.Rig;
import org.canele.benchmarks.suite.Suite;
import org.canele.benchmarks.suite.Topic;
import org.canele.benchmarks.work.Effort;
import org.canele.benchmarks.work.Row;
import org.canele.benchmarks.work.Transport;
import org.canele.benchmarks.work.Workload;

/** Barrier, broadcast, allreduce and alltoall on shared memory, with 2 ranks and with 8. */
public final class CollectiveSuite implements Suite {
  private static final String PAIR = "collectives";
  private static final String CROWD = "collectives-8";
  private static final int CROWD_RANKS = 8;
  private static final int LARGE = 1 << 20;

  /** An API to measure: the main class of ranks that serve {@link CollectivePart}s through it. */
  private record Api(String name, Class<?> ranks) {}

  private static final List<Api> APIS = List.of(new Api("Canele coll", GroupRanks.class));

  private record Line(Operation operation, int bytes, int ranks) implements Row {
    @Override
    public String title() {
      String size = bytes == 0 ? "" : bytes == LARGE ? ", 1 MiB" : ", " + bytes + " B";
      return operation.name().toLowerCase(Locale.ROOT) + size + ", " + ranks + " ranks";
    }

    @Override
    public List<Workload> workloads() {
      return List.of(new Workload(operation, bytes, 1, 1));
    }

    @Override
    public String toString() {
      return operation.name().toLowerCase(Locale.ROOT);
    }
  }

  @Override
  public List<Topic> topics() {
    List<Transport> shm = List.of(Transport.SHM);
    return List.of(
        new Topic(
            PAIR,
            "barrier, broadcast, allreduce and alltoall of 8 B and 1 MiB,\nwith 2 ranks (shm only)",
            shm),
        new Topic(CROWD, "the same with 8 ranks", shm));
  }

  @Override
  public void run(Rig rig) throws IOException, InterruptedException {
    List<Peer> peers = rig.peers(CollectiveSuite.class, "collectives.c");
    List<Result> results = new ArrayList<>();
    Effort effort = rig.plan().effort();
    if (rig.plan().has(PAIR, Transport.SHM)) {
      results.addAll(measure(rig, peers, 2, effort));
    }
    if (rig.plan().has(CROWD, Transport.SHM)) {
      // With more ranks than cores, one call of a library that spins can outlast a whole turn.
      Effort less = effort.withRepeats(Math.ceilDiv(effort.repeats(), 6));
      results.addAll(measure(rig, peers, CROWD_RANKS, less));
    }
    rig.print(results);
  }

  private static List<Result> measure(Rig rig, List<Peer> peers, int ranks, Effort effort)
      throws InterruptedException {
    List<Contestant> contestants = new ArrayList<>();
    peers.forEach(peer -> contestants.addAll(peer.contestants(Transport.SHM, ranks)));
    for (Api api : APIS) {
      List<String> job = rig.job(ranks, List.of("--drivers", "shm"), api.ranks());
      contestants.add(new Contestant(api.name(), false, ranks, job));
    }
    List<Line> lines = new ArrayList<>(List.of(new Line(Operation.BARRIER, 0, ranks)));
    for (int bytes : new int[] {Double.BYTES, LARGE}) {
      lines.add(new Line(Operation.BROADCAST, bytes, ranks));
      lines.add(new Line(Operation.ALLREDUCE, bytes, ranks));
      lines.add(new Line(Operation.ALLTOALL, bytes, ranks));
    }
    try (Contest contest = rig.contest(Transport.SHM, contestants)) {
      return contest.run(lines, effort);
    }
  }
}
