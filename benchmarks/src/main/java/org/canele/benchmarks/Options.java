package org.canele.benchmarks;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import org.canele.benchmarks.suite.Plan;
import org.canele.benchmarks.suite.Topic;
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
      "Measures Canele beside the C MPI libraries that are installed (Open MPI, Open MPI"
          + " over UCX, MPICH), and prints how many times faster than the best of them Canele is.",
      "The contestants take short turns. A turn yields the median of its rounds, and a figure is"
          + " the best turn. Everything takes some minutes: run nothing else meanwhile.",
      ""
    },
    footer = {
      "",
      "Examples:",
      "  canele bench                  every table, and the plot",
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
  private boolean showTurns;

  @Option(names = "--no-peers", description = "Measure Canele alone, with no ratios.")
  private boolean noPeers;

  @Option(names = "--no-plot", description = "Leave out the sweep.")
  private boolean noPlot;

  @Option(
      names = "--output",
      paramLabel = "DIR",
      description = "Where latency.png goes. Default: ./canele-bench")
  private Path output = Path.of("canele-bench");

  @Option(
      names = {"-h", "--help"},
      usageHelp = true,
      description = "Show this help.")
  boolean help;

  /** Reads the arguments, or throws a {@link ParameterException} that says what is wrong. */
  static Options parse(String... args) {
    var options = new Options();
    var line = new CommandLine(options);
    line.parseArgs(args);
    Plan plan;
    try {
      plan = options.plan();
    } catch (IllegalArgumentException e) {
      throw new ParameterException(line, e.getMessage(), e);
    }
    if (plan.effort().repeats() < 1) {
      throw new ParameterException(line, "--repeats must be at least 1");
    }
    if (plan.topics().isEmpty()) {
      throw new ParameterException(
          line, "nothing to measure: --transports or --no-plot excludes " + options.workloadNames);
    }
    return options;
  }

  static String usage() {
    var line = new CommandLine(new Options());
    var workloads = new StringBuilder("%nWorkloads:%n");
    for (Topic topic : Suites.topics()) {
      String help = topic.help().replace("%", "%%").replace("\n", "%n" + " ".repeat(15));
      workloads.append("  %-11s  ".formatted(topic)).append(help).append("%n");
    }
    line.getCommandSpec().usageMessage().footerHeading(workloads.toString());
    return line.getUsageMessage();
  }

  /** Not a converter, for picocli calls a parameter that fails one "unmatched" and says no more. */
  private static <T> List<T> chosenOrAll(List<String> names, T[] choices) {
    return names.isEmpty()
        ? List.of(choices)
        : names.stream().map(name -> Names.choose(name, choices)).toList();
  }

  Plan plan() {
    List<Transport> allowed = chosenOrAll(transportNames, Transport.values());
    List<Topic> topics =
        chosenOrAll(workloadNames, Suites.topics().toArray(Topic[]::new)).stream()
            .filter(topic -> !Collections.disjoint(topic.transports(), allowed))
            .filter(topic -> !(noPlot && topic.name().equals(Benchmark.SWEEP.toString())))
            .toList();
    List<Transport> transports =
        Arrays.stream(Transport.values())
            .filter(allowed::contains)
            .filter(used -> topics.stream().anyMatch(topic -> topic.transports().contains(used)))
            .toList();
    Effort effort = quick ? Effort.QUICK : Effort.FULL;
    return new Plan(
        topics,
        transports,
        repeats == null ? effort : effort.withRepeats(repeats),
        quick,
        showTurns,
        !noPeers,
        output);
  }
}
