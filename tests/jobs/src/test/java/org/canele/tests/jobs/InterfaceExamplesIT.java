package org.canele.tests.jobs;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** The examples of onesided, rpc and pack, each of which fails unless its results are right. */
class InterfaceExamplesIT {
  @RegisterExtension final Shell shell = new Shell();

  @Test
  void theHashTableHasEveryCountAndWorkIsStolen() throws Exception {
    compile("HashTable", "WorkStealing");

    assertThat(run("HashTable", "shm", 3))
        .containsExactly("3 ranks added to 1000 keys, and every count is right");
    assertThat(run("HashTable", "tcp", 2))
        .containsExactly("2 ranks added to 1000 keys, and every count is right");
    assertThat(run("WorkStealing", "shm", 3))
        .singleElement()
        .asString()
        .matches("148933 primes below 2000000, after [1-9]\\d* thefts");
  }

  @Test
  void blobsAndRowsComeBackUnchanged() throws Exception {
    compile("BlobStore", "SparseRows");

    assertThat(String.join(";", run("BlobStore", "tcp", 2)))
        .matches("20 blobs came back unchanged;as expected, .* named 'missing'");
    assertThat(run("SparseRows", "shm", 2))
        .containsExactly("2 rows with 30000 entries went round unchanged");
  }

  private void compile(String first, String second) throws Exception {
    shell.canele("javac", "-d", ".", source(first), source(second)).lines();
  }

  private static String source(String name) {
    return Shell.ROOT.resolve("examples/" + name + ".java").toString();
  }

  private List<String> run(String name, String driver, int ranks) throws Exception {
    return shell
        .canele("run", Shell.QUICK, "-n", String.valueOf(ranks), "--drivers", driver, name)
        .lines();
  }
}
