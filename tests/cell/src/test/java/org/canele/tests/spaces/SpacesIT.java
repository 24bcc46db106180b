package org.canele.tests.spaces;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.canele.tests.jobs.Result;
import org.canele.tests.jobs.Shell;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class SpacesIT {
  private static final String EXAMPLE = "DeviceMemory";

  @RegisterExtension final Shell shell = new Shell();

  @Test
  void anMpiProgramFindsEachSpaceByNameAndSendsFromIt() throws Exception {
    List<String> words = new ArrayList<>();
    for (String vendor : List.of("cuda", "hip")) {
      GpuDouble runtime = GpuDouble.build(vendor, shell.directory());
      words.add("-D" + runtime.key() + "=" + runtime.library());
    }
    words.addAll(List.of("--drivers", "cellsim", "-Dcanele.cellsim.report=none"));
    words.addAll(List.of(EXAMPLE, "cuda", "hip", "cellsim"));

    assertThat(shell.example("-n 2", words.toArray(String[]::new)).lines())
        .hasSize(6)
        .contains(
            "rank 0: cuda holds the bytes of rank 1",
            "rank 1: hip holds the bytes of rank 0",
            "rank 1: cellsim holds the bytes of rank 0");
  }

  @Test
  void askingForTheLocalStoreDoesNotStartTheSimulator() throws Exception {
    Result result = shell.example("-n 1", EXAMPLE, "cellsim");

    assertThat(result.status()).isNotZero();
    assertThat(result.err()).contains("there is no memory space 'cellsim', only cuda, hip");
  }
}
