package org.canele.launcher.cli;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import org.canele.launcher.check.RailCheck;
import org.canele.launcher.job.Exec;
import org.canele.launcher.job.JobSpec;
import org.canele.launcher.job.LocalJob;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.pmi.LaunchEnvironment;
import org.canele.launcher.program.ClassPath;
import org.canele.launcher.program.Program;
import org.canele.launcher.runtime.Configuration;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    sortOptions = false,
    description = {
      "Verify data over every rail between the ranks of a job.",
      "Each pair of ranks exchanges messages of up to 1 MB over each of its rails in turn. The exit"
          + " status is 1 if a rail changes a byte, breaks down, or cannot connect.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  canele check --drivers verbs",
      "  srun -N 2 --mpi=pmi2 canele check"
    })
final class CheckCommand implements Callable<Integer> {
  @Option(
      names = {"-n", "-np"},
      paramLabel = "N",
      description = "The number of ranks, unless srun or mpiexec starts them. Default: 2.")
  private int size = 2;

  @Mixin private SettingOptions settings = new SettingOptions();
  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (size < 2 || size > RunCommand.MOST_LOCAL_RANKS) {
      throw SetupFailure.of(
          "-n is " + size + ", but must be from 2 to " + RunCommand.MOST_LOCAL_RANKS);
    }
    Configuration configuration = new Configuration();
    List<String> options =
        settings.applyTo(configuration).entrySet().stream().map(setting -> "-D" + setting).toList();
    ClassPath path = new ClassPath(Installation.jars("lib"), List.of());
    Program program = new Program(RailCheck.class.getName(), path, Map.of());
    LaunchEnvironment launch = new LaunchEnvironment(System.getenv());
    boolean joins = launch.offersJob();
    int here = joins ? launch.localRanks() : size;
    JobSpec job = new JobSpec(here, null, program, List.of(), options, configuration);
    return joins ? Exec.rank(job) : LocalJob.run(job);
  }
}
