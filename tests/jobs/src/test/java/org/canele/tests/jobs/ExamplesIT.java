package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ExamplesIT {
  @RegisterExtension final Shell shell = new Shell();

  @ParameterizedTest
  @CsvSource({"shm,1", "shm,2", "shm,8", "tcp,1", "tcp,2", "tcp,8"})
  void everyRankSaysHello(String driver, int size) throws Exception {
    List<String> expected =
        IntStream.range(0, size).mapToObj(r -> "Hello from rank " + r + " of " + size).toList();

    Result result = shell.canele("run", "-n", "" + size, "--drivers", driver, example("Hello"));

    assertThat(result.lines()).isEqualTo(expected);
  }

  @ParameterizedTest
  @CsvSource({"shm,1,61", "shm,2,61", "shm,8,61", "tcp,1,61", "tcp,2,61", "tcp,8,61", "shm,3,2"})
  void heatEqualsASerialCalculationToTheLastBit(String driver, int size, int side)
      throws Exception {
    Result result =
        shell.canele(
            "run", "-n", "" + size, "--drivers", driver, example("Heat"), "" + side, "200");

    assertThat(result.lines()).containsExactly(serialHeat(side, 200));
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
