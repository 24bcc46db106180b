package org.canele.tests.release;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Stream;

/** What a test needs in order to use whichever {@code mpiexec} this machine has. */
final class Mpiexec {
  /** Open MPI's asks for these, and MPICH's ignores them. */
  static final Map<String, String> ENVIRONMENT =
      Map.of(
          "OMPI_ALLOW_RUN_AS_ROOT", "1",
          "OMPI_ALLOW_RUN_AS_ROOT_CONFIRM", "1",
          "OMPI_MCA_rmaps_base_oversubscribe", "1");

  private Mpiexec() {}

  static void assumeInstalled() {
    assumeTrue(
        System.getenv("CI") != null
            || Stream.of(System.getenv("PATH").split(":"))
                .anyMatch(directory -> Files.isExecutable(Path.of(directory, "mpiexec"))),
        "needs mpiexec: sudo apt-get install mpich");
  }
}
