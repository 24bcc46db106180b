package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The examples of onesided, rpc and pack, each of which fails unless its results are right. */
class InterfaceExamplesIT {
  @RegisterExtension final Shell shell = new Shell();

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          HashTable    | shm | 3 | 3 ranks added to 1000 keys, and every count is right
          HashTable    | tcp | 2 | 2 ranks added to 1000 keys, and every count is right
          WorkStealing | shm | 3 | 148933 primes below 2000000, after [1-9]\\d* thefts
          BlobStore    | tcp | 2 | 20 blobs came back unchanged;as expected, .* named 'missing'
          SparseRows   | shm | 2 | 2 rows with 30000 entries went round unchanged
          """)
  void anExampleFindsItsOwnResultsRight(String name, String driver, String size, String output)
      throws Exception {
    String program = Shell.ROOT.resolve("examples/" + name + ".java").toString();

    Result result = shell.canele("run", "-n", size, "--drivers", driver, program);

    assertThat(String.join(";", result.lines())).matches(output);
  }
}
