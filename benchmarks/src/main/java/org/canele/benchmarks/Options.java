package org.canele.benchmarks;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import org.canele.benchmarks.work.Benchmark;
import org.canele.benchmarks.work.Effort;
import org.canele.benchmarks.work.Transport;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** The command line of {@code canele bench}. */
@Command(
    name = "canele bench",
    sortOptions = false,
    description = {
      "Measures two Canele ranks beside the C MPI libraries that are installed (Open MPI, Open MPI"
          + " over UCX, MPICH), and prints how many times faster than the best of them Canele is.",
      "The contestants take short turns. A turn yields the median of its rounds, and a figure is"
          + " the best turn. Everything takes about three minutes: run nothing else meanwhile.",
      ""
    },
    footer = {
      "",
      "Workloads:",
      "  latency      blocking ping-pong of 8 B; half a round trip",
      "  latency-64k  the same with 64 KiB (shm only)",
      "  rate         windows of 64 non-blocking sends of 8 B, then an empty reply",
      "  bandwidth    the same with windows of 8 sends of 4 MiB",
      "  shuffle      10,000 receives posted in scrambled order of tag, then their",
      "               1 B sends; time per message (shm only)",
      "  sweep        latency from 0 B to 16 MiB, as a plot",
      "",
      "Examples:",
      "  canele bench                  the whole table, and the plot",
      "  canele bench rate -t shm      one row, in seconds",
      "  canele bench sweep --quick    a rough plot"
    })
final class Options {
  @Parameters(
      paramLabel = "[WORKLOAD...]",
      split = ",",
      hideParamSyntax = true,
      description = "What to measure, any number of those below. Default: all.")
  private List<String> workloadNames = List.of();

  @Option(
      names = {"-t", "--transports"},
      paramLabel = "LIST",
      split = ",",
      hideParamSyntax = true,
      description = "shm, tcp, or by default shm,tcp.")
  private List<String> transportNames = List.of();

  @Option(
      names = "--repeats",
      paramLabel = "N",
      description = "Turns for each contestant and row; the sweep takes a third. Default: 30.")
  private @Nullable Integer repeats;

  @Option(names = "--quick", description = "Fewer and shorter turns: rough figures, sooner.")
  private boolean quick;

  @Option(names = "--show-turns", description = "Print every turn's figure on standard error.")
  boolean showTurns;

  @Option(names = "--no-peers", description = "Measure Canele alone, with no ratios.")
  boolean noPeers;

  @Option(names = "--no-plot", description = "Leave out the sweep.")
  private boolean noPlot;

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "Where latency.png goes. Default: ./canele-bench")
  Path output = Path.of("canele-bench");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  private List<Benchmark> benchmarks = List.of();
  private List<Transport> transports = List.of();

  /** Reads the arguments, or throws a {@link ParameterException} that says what is wrong. */
  static Options parse(String... args) {
    var options = new Options();
    var line = new CommandLine(options);
    line.parseArgs(args);
    try {
      options.benchmarks = chosenOrAll(options.workloadNames, Benchmark.values());
      options.transports = chosenOrAll(options.transportNames, Transport.values());
    } catch (IllegalArgumentException e) {
      throw new ParameterException(line, e.getMessage(), e);
    }
    if (options.effort().repeats() < 1) {
      throw new ParameterException(line, "--repeats must be at least 1");
    }
    if (options.transports().isEmpty()) {
      throw new ParameterException(
          line,
          "nothing to measure: latency-64k and shuffle need shm, and --no-plot excludes sweep");
    }
    return options;
  }

  static String usage() {
    return new CommandLine(new Options()).getUsageMessage();
  }

  /** Not a converter, for picocli calls a parameter that fails one "unmatched" and says no more. */
  private static <T> List<T> chosenOrAll(List<String> names, T[] choices) {
    return names.isEmpty()
        ? List.of(choices)
        : names.stream().map(name -> Names.choose(name, choices)).toList();
  }

  /** Returns the chosen transports that have something to measure. */
  List<Transport> transports() {
    return Arrays.stream(Transport.values())
        .filter(transport -> transports.contains(transport))
        .filter(transport -> sweeps() || !rows(transport).isEmpty())
        .toList();
  }

  /** Returns the chosen rows of the table, in its order. */
  List<Benchmark> rows(Transport transport) {
    return Arrays.stream(Benchmark.values())
        .filter(row -> row != Benchmark.SWEEP && row.runsOver(transport))
        .filter(benchmarks::contains)
        .toList();
  }

  boolean sweeps() {
    return !noPlot && benchmarks.contains(Benchmark.SWEEP);
  }

  Effort effort() {
    Effort effort = quick ? Effort.QUICK : Effort.FULL;
    return repeats == null ? effort : effort.withRepeats(repeats);
  }
}
