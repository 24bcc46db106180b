package org.canele.tests.release;

import java.util.Map;
import org.canele.tests.jobs.Installed;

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
    Installed.assume("mpiexec", "mpich");
  }
}
