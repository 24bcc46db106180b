package org.canele.launcher.cli;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.canele.control.directory.JobKeys;
import org.canele.core.job.Settings;
import org.canele.launcher.handover.Hosts;
import org.canele.launcher.handover.Launcher;
import org.canele.launcher.job.Exec;
import org.canele.launcher.job.ForeignJob;
import org.canele.launcher.job.LocalJob;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.pmi.LaunchEnvironment;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Model.CommandSpec;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Spec;

@Command(
    sortOptions = false,
    customSynopsis = "canele run -n N [OPTION...] PROGRAM [ARGUMENT...]",
    description = {
      "Run a program as a job of N ranks, on this machine or through Slurm, Hydra or mpirun.",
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
      "  canele run -n 8 -J-Xmx1g -cp build/classes org.example.Main input.txt",
      "  canele run --hosts a:4,b:4 app.jar"
    })
final class RunCommand implements Callable<Integer> {
  static final int MOST_LOCAL_RANKS = 1024;

  private final boolean handedOver;

  @Spec private @Nullable CommandSpec command;

  @Option(
      names = {"-n", "-np"},
      paramLabel = "N",
      description =
          "The number of ranks. It may exceed the number of cores. Default: the hosts' slots, or the Slurm allocation's tasks.")
  private @Nullable Integer size;

  @Mixin private HostOptions where = new HostOptions();

  @Mixin private ProgramOptions program = new ProgramOptions();
  @Mixin HelpOption help = new HelpOption();

  RunCommand(boolean handedOver) {
    this.handedOver = handedOver;
  }

  RunCommand() {
    this(false);
  }

  @Override
  public Integer call() throws IOException, InterruptedException {
    Map<String, String> environment = System.getenv();
    if (handedOver) {
      return Exec.rank(program.toJob(new LaunchEnvironment(environment).localRanks()));
    }
    Hosts hosts = where.hosts();
    Optional<Launcher> launcher = where.launcher(environment);
    if (launcher.isEmpty()) {
      return LocalJob.run(program.toJob(ranks(0, MOST_LOCAL_RANKS)));
    }
    Settings variables = name -> Optional.ofNullable(environment.get(name));
    long slots =
        hosts.all().isEmpty()
            ? variables.number("SLURM_NTASKS", 0, 0, Long.MAX_VALUE)
            : hosts.slots();
    int ranks = ranks(slots, Hosts.MOST_RANKS);
    // Here a mistake is reported once, and not by every rank.
    boolean keepGoing = program.toJob(ranks).settings().flag(JobKeys.KEEP_GOING);
    List<String> words = launcher.get().command(environment, hosts, ranks, keepGoing);
    List<String> rank = new ArrayList<>(List.of(Installation.command()));
    rank.addAll(RankArguments.wrap(commandLine().getParent().getParseResult().originalArgs()));
    return ForeignJob.run(launcher.get(), words, rank, ranks, keepGoing);
  }

  private int ranks(long slots, int most) {
    if (size == null && slots == 0) {
      throw new ParameterException(commandLine(), "Missing required option: '-n=N'");
    }
    long ranks = size == null ? slots : size;
    if (ranks < 1 || ranks > most) {
      throw SetupFailure.of("-n is " + ranks + ", but must be from 1 to " + most);
    }
    return (int) ranks;
  }

  private CommandLine commandLine() {
    return Objects.requireNonNull(command).commandLine();
  }
}
