package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExamplesIT {
  @RegisterExtension final Shell shell = new Shell();

  @Test
  void everyRankSaysHello() throws Exception {
    assertThat(shell.canele("run", "-n", "2", example("Hello")).lines())
        .containsExactly("Hello from rank 0 of 2", "Hello from rank 1 of 2");
  }

  @Test
  @Timeout(300)
  void helloAndHeatGiveTheirResultsWithOneTwoAndEightRanksOnEachDriver() throws Exception {
    // In one job, since starting the ranks is what takes the time.
    shell.write(
        "Both.java",
        "void main(String[] args) throws Exception { Hello.main(); Heat.main(args); }");
    shell.canele("javac", "-d", ".", "Both.java", example("Hello"), example("Heat")).lines();

    for (String driver : List.of("shm", "tcp")) {
      for (int ranks : List.of(1, 2, 8)) {
        List<String> expected = new ArrayList<>();
        for (int rank = 0; rank < ranks; rank++) {
          expected.add("Hello from rank " + rank + " of " + ranks);
        }
        expected.add(serialHeat(61, 200));

        assertThat(run(driver, ranks, "Both", "61", "200")).as(driver).isEqualTo(expected);
      }
    }
    assertThat(run("shm", 3, "Heat", "2", "200"))
        .as("more ranks than rows")
        .containsExactly(serialHeat(2, 200));
  }

  @Test
  void aTaskGraphRunsByPriority() throws Exception {
    assertThat(run("shm", 3, "--strategy", "prio", example("TaskGraph")))
        .containsExactly("21 tasks found the exact factor; the critical path has 11");
  }

  @Test
  void clustersAreFoundAmongThePointsOfThreeRanks() throws Exception {
    shell.canele("javac", "-d", ".", example("Clusters")).lines();

    assertThat(shell.canele("run", Shell.QUICK, "-n", "3", "Clusters").lines())
        .containsExactly("3 clusters found in 30000 points");
  }

  @Test
  void ranksThatOnlyReceivePassQuotesOn() throws Exception {
    shell.canele("javac", "-d", ".", example("Ticker")).lines();

    assertThat(shell.canele("run", Shell.QUICK, "-n", "4", "Ticker").lines())
        .containsExactly("3 followers got their share of 200 quotes");
  }

  private List<String> run(String driver, int ranks, String... program) throws Exception {
    ProcessBuilder command =
        shell.command(Shell.CANELE, "run", Shell.QUICK, "--drivers", driver, "-n", "" + ranks);
    command.command().addAll(List.of(program));
    return shell.run(command).lines();
  }

  private static String example(String name) {
    return Shell.ROOT.resolve("examples/" + name + ".java").toString();
  }

  private static String serialHeat(int side, int steps) {
    double[] plate = new double[side * side];
    for (int step = 0; step < steps; step++) {
      double[] old = plate.clone();
      Arrays.setAll(
          plate,
          i -> {
            double north = i < side ? 100 : old[i - side];
            double south = i + side < old.length ? old[i + side] : 0;
            double west = i % side > 0 ? old[i - 1] : 0;
            double east = (i + 1) % side > 0 ? old[i + 1] : 0;
            return old[i] + 0.2 * (north + south + west + east - 4 * old[i]);
          });
    }
    double total = Arrays.stream(plate).reduce(0, Double::sum);
    long checksum =
        Arrays.stream(plate).mapToLong(Double::doubleToLongBits).reduce(0, (a, b) -> 31 * a + b);
    return "%s x %s cells after %s steps: mean temperature %s, checksum %016x"
        .formatted(side, side, steps, total / side / side, checksum);
  }
}
