package org.canele.launcher.cli;

import java.io.IOException;
import java.util.concurrent.Callable;
import org.canele.launcher.job.LocalJob;
import org.canele.launcher.runtime.SetupFailure;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
    sortOptions = false,
    customSynopsis = "canele run -n N [OPTION...] PROGRAM [ARGUMENT...]",
    description = {
      "Run a program as a job of N ranks on this machine.",
      "Each rank is a JVM that runs the program's main, and calls Channel.open to learn its number"
          + " and reach the others. Rank 0 gets the standard input. The first rank to fail ends"
          + " the job and gives it its exit status.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  canele run -n 2 examples/Hello.java",
      "  canele run -n 4 --drivers tcp examples/Heat.java 512 2000",
      "  canele run -n 8 -J-Xmx1g -cp build/classes org.example.Main input.txt"
    })
final class RunCommand implements Callable<Integer> {
  static final int MOST_RANKS = 1024;

  @Option(
      names = {"-n", "-np"},
      required = true,
      paramLabel = "N",
      description = "The number of ranks. It may exceed the number of cores.")
  private int size;

  @Mixin private ProgramOptions program = new ProgramOptions();
  @Mixin HelpOption help = new HelpOption();

  @Override
  public Integer call() throws IOException, InterruptedException {
    if (size < 1 || size > MOST_RANKS) {
      throw SetupFailure.of("-n is " + size + ", but must be from 1 to " + MOST_RANKS);
    }
    return LocalJob.run(program.toJob(size));
  }
}
