package org.canele.launcher.cli;

import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import org.canele.launcher.job.LocalJob;
import org.canele.launcher.runtime.SetupFailure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    sortOptions = false,
    customSynopsis = "canele java [OPTION...] PROGRAM [ARGUMENT...]",
    description = {
      "Run one rank, with the right JVM and flags.",
      "The rank is a job of one, and has the terminal to itself.",
      ""
    },
    footer = {"", "Example:", "  canele java examples/Heat.java"})
final class JavaCommand implements Callable<Integer> {
  private static final List<String> FOREIGN_SIZES =
      List.of("PMI_SIZE", "OMPI_COMM_WORLD_SIZE", "SLURM_STEP_NUM_TASKS");

  @Mixin private ProgramOptions program = new ProgramOptions();
  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    for (String variable : FOREIGN_SIZES) {
      String size = System.getenv(variable);
      // Running on would give many jobs of one, each believing that it is rank 0.
      if (size != null && !size.equals("1")) {
        throw SetupFailure.of(
            "cannot join the job of another launcher (%s=%s); use 'canele run -n %s'"
                .formatted(variable, size, size));
      }
    }
    return LocalJob.run(program.toJob(1));
  }
}
