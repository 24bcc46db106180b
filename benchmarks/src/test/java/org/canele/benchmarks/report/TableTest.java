package org.canele.benchmarks.report;

import static java.lang.Double.NaN;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.benchmarks.work.Transport.SHM;
import static org.canele.benchmarks.work.Transport.TCP;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.contest.Role;
import org.canele.benchmarks.work.Benchmark;
import org.canele.benchmarks.work.Transport;
import org.junit.jupiter.api.Test;

class TableTest {
  private static final Contestant ONE = new Contestant("One", Role.PEER, List.of());
  private static final Contestant TWO = new Contestant("Two", Role.PEER, List.of());
  private static final Contestant HEAP = new Contestant("Canele heap", Role.CANELE, List.of());

  @Test
  void theRatioIsToTheBestPeerThatRanInEveryUnit() {
    List<Contestant> all = List.of(ONE, TWO, HEAP);
    assertThat(
            figures(
                result(SHM, Benchmark.LATENCY, all, 300, 150, 200),
                result(SHM, Benchmark.RATE, all, 80, 100, 40),
                result(SHM, Benchmark.BANDWIDTH, all, NaN, 419_430.4, 139_810.1),
                result(TCP, Benchmark.LATENCY, List.of(TWO, HEAP), 5200, NaN),
                result(TCP, Benchmark.RATE, List.of(TWO, HEAP), NaN, 5000)))
        .isEqualTo(
            """
            | workload         |      One |       Two | Canele heap | ratio heap |
            | ---------------- | -------: | --------: | ----------: | ---------: |
            | shm latency, 8 B |   300 ns |    150 ns |      200 ns |       0.75 |
            | shm rate         | 12.5 M/s |  10.0 M/s |    25.0 M/s |       2.00 |
            | shm bandwidth    |   failed | 10.0 GB/s |   30.0 GB/s |       3.00 |
            | tcp latency, 8 B |        - |   5.20 us |      failed |          - |
            | tcp rate         |        - |    failed |   0.200 M/s |          - |
            """);
  }

  @Test
  void aLuckyTurnMovesTheRatioOfTheBestButNotTheMedianRatio() {
    var result =
        new Result(
            SHM,
            Benchmark.LATENCY.row(),
            Map.of(
                ONE, List.of(180.0, 80.0, 600.0, 210.0),
                TWO, List.of(9000.0),
                HEAP, List.of(200.0, 160.0, 400.0, 175.0)));
    assertThat(figures(result)).contains(" 80.0 ns |", " 160 ns |", "| 0.50 (1.05) |");
  }

  @Test
  void withoutPeersThereAreNoRatios() {
    assertThat(figures(result(SHM, Benchmark.SHUFFLE, List.of(HEAP), 161)))
        .isEqualTo(
            """
            | workload            | Canele heap |
            | ------------------- | ----------: |
            | shm shuffle, 10,000 |      161 ns |
            """);
  }

  @Test
  void aReferenceIsInNoRatioAndTheLayerBeneathMpiHasATableOfItsOwn() {
    var aeron = new Contestant("Aeron", Role.REFERENCE, List.of());
    var beneath = new Contestant("sendrecv heap", Role.BENEATH_MPI, List.of());
    var result =
        result(SHM, Benchmark.LATENCY, List.of(HEAP, beneath, aeron, ONE), 150, 100, 50, 300);
    assertThat(figures(result) + Table.beneathMpi("", List.of(result)))
        .isEqualTo(
            """
            | workload         |    One |   Aeron | Canele heap | ratio heap |
            | ---------------- | -----: | ------: | ----------: | ---------: |
            | shm latency, 8 B | 300 ns | 50.0 ns |      150 ns |       2.00 |
            | workload         | sendrecv heap | ratio heap | MPI's cost, heap |
            | ---------------- | ------------: | ---------: | ---------------: |
            | shm latency, 8 B |        100 ns |       3.00 |           +50.0% |
            """);
  }

  private static String figures(Result... results) {
    return Table.figures("", List.of(results)).toString();
  }

  private static Result result(
      Transport transport, Benchmark benchmark, List<Contestant> contestants, double... ns) {
    Map<Contestant, List<Double>> figures = new LinkedHashMap<>();
    for (int i = 0; i < ns.length; i++) {
      figures.put(contestants.get(i), Double.isNaN(ns[i]) ? List.of() : List.of(ns[i]));
    }
    return new Result(transport, benchmark.row(), figures);
  }
}
