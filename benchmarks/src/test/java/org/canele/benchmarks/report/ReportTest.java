package org.canele.benchmarks.report;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.canele.benchmarks.work.Transport.SHM;

import com.google.gson.JsonObject;
import com.google.gson.JsonParser;
import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.contest.Role;
import org.canele.benchmarks.work.Benchmark;
import org.canele.benchmarks.work.Effort;
import org.canele.benchmarks.work.Figures;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ReportTest {
  private static final Contestant PEER = new Contestant("C", Role.PEER, List.of());
  private static final Contestant OWN = new Contestant("Canele heap", Role.CANELE, List.of());
  private static final String AWKWARD = "-Dname=\"a\\b\" <é>\n";

  private final ByteArrayOutputStream printed = new ByteArrayOutputStream();
  @TempDir private Path directory;
  private Report report;

  @BeforeEach
  void open() throws Exception {
    var out = new PrintStream(printed, true, UTF_8);
    report = new Report(out, directory, List.of(AWKWARD), Effort.FULL);
  }

  @Test
  void theSummaryListsEveryLossWorstFirstAndNoWin() throws Exception {
    report.add("rows", List.of(result(1, 100, 50), result(2, 100, 125), result(3, 100, 40_000)));
    report.addCurve("curve", List.of(result(4, 9, 10), result(5, 5, 10), result(6, 10, 10)));
    report.finish(Duration.ZERO, false);
    assertThat(printed.toString(UTF_8))
        .contains(
            """
            Canele is slower than the best C MPI in 2 of 3 rows, and 2 of the sweep's 3 points

            | workload                            | lowest ratio | slower with |
            | ----------------------------------- | -----------: | ----------: |
            | shm latency, 3 B                    |       0.0025 |        heap |
            | shm latency, 2 B                    |         0.80 |        heap |
            | shm latency, 5 B, the sweep's worst |         0.50 |        heap |

            """);
  }

  @Test
  void theJsonHasNumbersAsNumbersAndTextAsItWas() throws Exception {
    report.add("rows", List.of(result(8, 100, 50)));
    report.add(new Grid("program", "ms").titled("Start").add("bare", Figures.rounded(33.25, 1)));
    JsonObject json = saved();
    assertThat(json.getAsJsonArray("arguments").get(0).getAsString()).isEqualTo(AWKWARD);
    assertThat(json.get("rows"))
        .isEqualTo(
            JsonParser.parseString(
                """
                [{"transport": "shm", "workload": "latency, 8 B", "bytes": 8, "contestants": {
                  "C": {"role": "peer", "failed": false, "ns": 100, "turnsNs": [100]},
                  "Canele heap": {"role": "canele", "failed": false, "ns": 50, "ratio": 2,
                    "medianRatio": 2, "allocatedBytes": 24, "turnsNs": [50]}}}]
                """));
    assertThat(json.get("tables"))
        .hasToString("[{\"title\":\"Start\",\"rows\":[{\"program\":\"bare\",\"ms\":33.3}]}]");
  }

  @Test
  void caneleFailingIsAFailureThatKeepsTheOthersFigures() throws Exception {
    var turns = Map.of(PEER, List.of(100.0), OWN, List.<Double>of());
    var failed = new Result(SHM, Benchmark.RATE.row(), turns);
    assertThatThrownBy(() -> report.add("rows", List.of(failed))).hasMessage("Canele failed");
    assertThat(printed.toString(UTF_8)).contains("| 10.0 M/s |      failed |");
    assertThat(saved().toString()).contains("{\"role\":\"canele\",\"failed\":true}");
  }

  private JsonObject saved() throws Exception {
    report.save(Duration.ZERO);
    return JsonParser.parseString(Files.readString(directory.resolve("results.json")))
        .getAsJsonObject();
  }

  private static Result result(int bytes, double peerNs, double ownNs) {
    var turns = Map.of(PEER, List.of(peerNs), OWN, List.of(ownNs));
    return new Result(SHM, Benchmark.latency(bytes), turns, Map.of(OWN, 24.0));
  }
}
