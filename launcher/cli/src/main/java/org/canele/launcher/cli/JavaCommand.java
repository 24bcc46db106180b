package org.canele.launcher.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.canele.launcher.job.Exec;
import org.canele.launcher.job.LocalJob;
import org.canele.launcher.pmi.LaunchEnvironment;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;

@Command(
    sortOptions = false,
    customSynopsis = "canele java [OPTION...] PROGRAM [ARGUMENT...]",
    description = {
      "Run one rank, with the right JVM and flags.",
      "Started by srun, mpiexec or mpirun, it joins their job. Alone, it is a job of one.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  canele java examples/Heat.java",
      "  srun -n 64 --mpi=pmi2 canele java -cp app.jar org.example.Main"
    })
final class JavaCommand implements Callable<Integer> {
  @Mixin private ProgramOptions program = new ProgramOptions();
  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    LaunchEnvironment launch = new LaunchEnvironment(System.getenv());
    if (launch.offersJob()) {
      return Exec.rank(program.toJob(launch.localRanks()));
    }
    return LocalJob.run(program.toJob(1));
  }
}
