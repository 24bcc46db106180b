package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class ExamplesIT {
  @RegisterExtension final Shell shell = new Shell();

  @Test
  void everyRankSaysHello() throws Exception {
    assertThat(shell.canele("run", "-n", "2", example("Hello")).lines())
        .containsExactly("Hello from rank 0 of 2", "Hello from rank 1 of 2");
  }

  @Test
  void heatEqualsASerialCalculationToTheLastBit() throws Exception {
    shell.canele("javac", "-d", ".", example("Heat")).lines();

    for (String job : List.of("shm 1 61", "shm 3 2", "shm 3 61", "tcp 8 61")) {
      String[] is = job.split(" ");
      Result result =
          shell.canele("run", Shell.QUICK, "--drivers", is[0], "-n", is[1], "Heat", is[2], "200");

      assertThat(result.lines()).as(job).containsExactly(serialHeat(Integer.parseInt(is[2]), 200));
    }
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
