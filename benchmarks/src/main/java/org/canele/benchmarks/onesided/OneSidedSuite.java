package org.canele.benchmarks.onesided;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.canele.benchmarks.contest.Contest;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.suite.Rig;
import org.canele.benchmarks.suite.Suite;
import org.canele.benchmarks.suite.Topic;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Row;
import org.canele.benchmarks.work.Transport;
import org.canele.benchmarks.work.Workload;

/** Each {@link Access} between two ranks that share memory. */
public final class OneSidedSuite implements Suite {
  private record Line(String title, Access access, int bytes) implements Row {
    @Override
    public List<Workload> workloads() {
      return List.of(new Workload(access, bytes, 1, 1));
    }

    @Override
    public String toString() {
      return title;
    }
  }

  private static final List<Line> LINES =
      List.of(
          new Line("put and fence, 8 B", Access.PUT, 8),
          new Line("put and fence, 64 KiB", Access.PUT, 64 << 10),
          new Line("put and fence, 4 MiB", Access.PUT, 4 << 20),
          new Line("get, 8 B", Access.GET, 8),
          new Line("get, 64 KiB", Access.GET, 64 << 10),
          new Line("get, 4 MiB", Access.GET, 4 << 20),
          new Line("fetch-and-add", Access.ADD, Long.BYTES));

  @Override
  public List<Topic> topics() {
    return List.of(
        new Topic(
            "onesided",
            "put with fence, get, and fetch-and-add (shm only)",
            List.of(Transport.SHM)));
  }

  @Override
  public void run(Rig rig) throws IOException, InterruptedException {
    List<Contestant> contestants = new ArrayList<>();
    rig.peers(OneSidedSuite.class, "onesided.c")
        .forEach(peer -> contestants.addAll(peer.contestants(Transport.SHM, 2)));
    for (Memory memory : Memory.values()) {
      List<String> job = rig.job(2, List.of("--drivers", "shm"), DomainRanks.class, memory.name());
      contestants.add(new Contestant("Canele " + memory, false, job));
    }
    try (Contest contest = rig.contest(Transport.SHM, contestants)) {
      rig.print(contest.run(LINES, rig.plan().effort()));
    }
  }
}
