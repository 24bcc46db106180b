package org.canele.tests.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.nio.file.Files;
import java.util.Arrays;
import java.util.List;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Running;
import org.canele.tests.jobs.Shell;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Real jobs on the simulated Cell. All times here are simulated ones. */
class CellIT {
  @RegisterExtension final Shell shell = new Shell();

  /** A line of a report. */
  private record Spe(double timeUs, double stalledUs, double queuedUs) {
    static List<Spe> read(String report) {
      return report
          .lines()
          .filter(line -> line.matches("[ 0-9.]+"))
          .map(line -> Arrays.stream(line.strip().split(" +")).map(Double::valueOf).toList())
          .map(cells -> new Spe(cells.get(1), cells.get(5), cells.get(7)))
          .toList();
    }
  }

  private Result run(int size, String setting, String program) throws Exception {
    String option = "-Dcanele.cellsim." + setting;
    return shell.example("--drivers=cellsim -n " + size, option, program);
  }

  private List<Spe> incast(int size, int busMegabytes) throws Exception {
    Result result = run(size, "bus.megabytes=" + busMegabytes, "Incast");
    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.out().lines()).containsExactly("sum " + 256 * 1024 * size * (size - 1) / 2);
    assertThat(result.err()).containsOnlyOnce("cellsim: simulated time");
    assertThat(Spe.read(result.err())).hasSize(size);
    return Spe.read(result.err());
  }

  @Tag("thorough")
  @Test
  void sevenSendersContend() throws Exception {

    List<Spe> pair = incast(2, 204_800);
    List<Spe> crowd = incast(8, 204_800);

    // Each sender has the same DMAs to make as the lone one, and waits far longer for them.
    assertThat(crowd.stream().skip(1).mapToDouble(Spe::stalledUs).average().orElseThrow())
        .isGreaterThan(1.3 * pair.get(1).stalledUs());
    assertThat(crowd.getFirst().timeUs()).isGreaterThan(6 * pair.getFirst().timeUs());
  }

  @Test
  void halfTheBusTakesTwiceAsLong() throws Exception {
    assertThat(incast(2, 102_400).getFirst().timeUs())
        .isCloseTo(2 * incast(2, 204_800).getFirst().timeUs(), withinPercentage(15));
  }

  @Test
  void theTraceOfABufferedSendHasTheReceiversTwoDmasAndNothingOfTheSenders() throws Exception {
    Result result = run(2, "timeline=b send.json", "BufferedSend");
    assertThat(result.out().lines()).as(result.err()).containsExactly("received 42");
    List<Span> spans = Span.read(shell.directory().resolve("b send.json"));

    List<Span> fetch = spans.stream().filter(s -> s.get("use").equals("buffered send")).toList();
    assertThat(fetch)
        .extracting(Span::summary)
        .containsExactly(
            "SPE 1, get, 4096, none, main memory", "SPE 1, put, 4, fence, main memory");
    assertThat(spans)
        .filteredOn(span -> span.spe().equals("SPE 0"))
        .filteredOn(span -> span.endUs() > fetch.getFirst().startUs())
        .filteredOn(span -> span.startUs() < fetch.getLast().endUs())
        .extracting(Span::name)
        .containsExactly("idle");
  }

  @Test
  void aProgramThatExitsStillGetsItsReport() throws Exception {
    shell.write(
        "Quit.java",
        """
        void main() throws Exception {
          var channel = org.canele.sendrecv.Channel.open("quit");
          if (channel.rank() == 1) {
            channel.send(0, 0, new byte[1000]);
            channel.receive(0, 0, new byte[0]);
          }
          channel.receive(1, 0, new byte[1000]);
          IO.println(org.canele.cell.job.SimulatedJob.nowPs());
          System.exit(3);
        }
        """);

    Result result = run(2, "report=report.txt", "Quit.java");

    assertThat(result.status()).as(result.err()).isEqualTo(3);
    List<Spe> spes = Spe.read(Files.readString(shell.directory().resolve("report.txt")));
    assertThat(Long.parseLong(result.out().strip()) / 1e6)
        .isPositive()
        .isLessThan(spes.getFirst().timeUs() + 0.001);
  }

  @Test
  void aJobThatIsEndedByASignalStillGetsItsReport() throws Exception {
    shell.write(
        "Stuck.java",
        """
        void main() throws Exception {
          var channel = org.canele.sendrecv.Channel.open("stuck");
          channel.send(1 - channel.rank(), 0, new byte[8]);
          channel.receive(1 - channel.rank(), 0, new byte[8]);
          IO.println("stuck");
          Thread.sleep(Long.MAX_VALUE);
        }
        """);
    Running job =
        shell.start(shell.command(Shell.CANELE, "run", "--drivers=cellsim", "-n2", "Stuck.java"));
    job.awaitLines(2);

    job.process().toHandle().destroy();

    assertThat(job.finish().err()).containsOnlyOnce("cellsim: simulated time");
    assertThat(shell.temporary()).isEmptyDirectory();
  }

  @Test
  void theBenchmarkPrintsEveryPublishedFigureBesideASimulatedOne() throws Exception {
    Result result = shell.canele("bench", Shell.QUICK, "cell");

    assertThat(result.status()).as(result.err()).isZero();
    assertThat(result.out().lines().map(line -> line.split(" *\\| *")))
        .filteredOn(cells -> cells.length == 6 && cells[3].matches("[0-9]+\\.[0-9]+ .*"))
        .extracting(cells -> cells[2])
        .containsExactly(
            "under 4 ns",
            "under 100 ns",
            "25.6 GB/s",
            "almost 200 GB/s",
            "0.41 us",
            "6.01 GB/s",
            "0.65 us",
            "6.01 GB/s");
  }

  @Test
  void theMachineRunsOnItsOwnFromAProgramsClassPath() throws Exception {
    assertThat(shell.example("-n 1", "CellMachine").lines()).startsWith("sum " + 8 * 16 * 16_384);
  }
}
