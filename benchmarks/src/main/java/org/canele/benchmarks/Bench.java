package org.canele.benchmarks;

import java.io.IOException;
import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.canele.benchmarks.contest.Contest;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Peer;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.contest.Workspace;
import org.canele.benchmarks.report.Machine;
import org.canele.benchmarks.report.Plot;
import org.canele.benchmarks.report.Table;
import org.canele.benchmarks.work.Benchmark;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Series;
import org.canele.benchmarks.work.Transport;
import picocli.CommandLine.ParameterException;

/**
 * {@code canele bench}. The launcher names the entry script in the system property {@code
 * canele.command}, and this jar in {@code canele.benchmarks.jar}. The exit status is 1 if Canele
 * failed or the plot could not be written, and 2 for bad arguments.
 */
public final class Bench {
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);

  private final Options options;
  private final String script;
  private final String jar;
  private final PrintStream out = System.out;
  private final PrintStream err = System.err;
  private final List<Result> rows = new ArrayList<>();
  private final List<Result> sweep = new ArrayList<>();

  private Bench(Options options, String script, String jar) {
    this.options = options;
    this.script = script;
    this.jar = jar;
  }

  /** Runs the benchmarks. */
  public static void main(String[] args) {
    System.setProperty("java.awt.headless", "true");
    try {
      System.exit(run(Options.parse(args)));
    } catch (ParameterException e) {
      System.err.println("canele bench: " + e.getMessage() + "\nSee 'canele bench --help'.");
      System.exit(2);
    } catch (IOException e) {
      System.err.println("canele bench: " + e);
      System.exit(1);
    } catch (InterruptedException e) {
      // Only a shutdown interrupts, and its signal gives the exit status.
      System.err.println("canele bench: interrupted");
    }
  }

  private static int run(Options options) throws IOException, InterruptedException {
    if (options.help) {
      System.out.print(Options.usage());
      return 0;
    }
    String script = System.getProperty("canele.command");
    String jar = System.getProperty("canele.benchmarks.jar");
    if (script == null || jar == null) {
      System.err.println("Start this program with 'canele bench'.");
      return 2;
    }
    return new Bench(options, script, jar).measureAndReport() ? 0 : 1;
  }

  private boolean measureAndReport() throws IOException, InterruptedException {
    if (options.sweeps()) {
      // Now, so that a bad directory is not found out after minutes of measuring.
      Files.createDirectories(options.output);
    }
    List<Peer> peers;
    try (var workspace = new Workspace()) {
      Runtime.getRuntime().addShutdownHook(new Thread(workspace::close));
      peers = options.noPeers ? List.of() : Peer.findAll(workspace, err::println);
      for (Transport transport : options.transports()) {
        measure(workspace, transport, peers);
      }
    }
    printTable(peers);
    boolean plotted = sweep.isEmpty() || plot();
    return plotted
        && Stream.concat(rows.stream(), sweep.stream())
            .flatMap(result -> result.turns().entrySet().stream())
            .noneMatch(entry -> !entry.getKey().peer() && entry.getValue().isEmpty());
  }

  private void measure(Workspace workspace, Transport transport, List<Peer> peers)
      throws InterruptedException {
    List<Contestant> contestants = new ArrayList<>();
    peers.forEach(peer -> contestants.addAll(peer.contestants(transport)));
    for (Memory memory : Memory.values()) {
      contestants.add(Contestant.canele(script, jar, transport, memory));
    }
    try (var contest =
        new Contest(workspace, transport, contestants, ANSWER_TIMEOUT, err::println)) {
      contest.showTurns(options.showTurns);
      rows.addAll(contest.run(options.rows(transport), options.effort()));
      if (options.sweeps()) {
        sweep.addAll(contest.run(List.of(Benchmark.SWEEP), options.effort().forSweep()));
      }
    }
  }

  private void printTable(List<Peer> peers) throws IOException {
    if (!rows.isEmpty()) {
      out.println(Table.of(rows));
      if (!peers.isEmpty()) {
        out.println("Ratio:   times faster than the best C MPI in the row");
        out.println("         (in brackets, the median of the ratios within each repeat)");
      }
      out.printf(
          "Figures: the best of up to %d turns, each the median of %d rounds%n",
          options.effort().repeats(), Series.ROUNDS);
    }
    String versions = peers.stream().map(Peer::toString).collect(Collectors.joining(", "));
    out.println("Machine: " + Machine.hardware());
    out.println("JDK:     " + Machine.jdk());
    out.println("Peers:   " + (peers.isEmpty() ? "none" : versions));
  }

  private boolean plot() throws IOException {
    Path file = options.output.resolve("latency.png");
    try {
      Plot.write(sweep, Machine.hardware(), file);
    } catch (RuntimeException | LinkageError | InternalError e) {
      // The JDK throws one or another of these, by which part of its font support is missing.
      err.println("Cannot draw the plot: " + e);
      err.println("It needs fonts. On Debian or Ubuntu: sudo apt-get install fontconfig");
      return false;
    }
    out.println("Plot:    " + file);
    return true;
  }
}
