package org.canele.benchmarks;

import java.io.IOException;
import java.io.PrintStream;
import java.util.List;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.contest.Workspace;
import org.canele.benchmarks.report.Machine;
import org.canele.benchmarks.suite.Plan;
import org.canele.benchmarks.suite.Rig;
import org.canele.benchmarks.suite.Suite;
import org.canele.benchmarks.work.Series;
import picocli.CommandLine.ParameterException;

/**
 * {@code canele bench}. The launcher names the entry script in the system property {@code
 * canele.command}, and this jar in {@code canele.benchmarks.jar}. The exit status is 1 if a suite
 * failed, and 2 for bad arguments.
 */
public final class Bench {
  private Bench() {}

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
    try (var workspace = new Workspace()) {
      Runtime.getRuntime().addShutdownHook(new Thread(workspace::close));
      var rig = new Rig(options.plan(), workspace, script, jar);
      boolean succeeded = true;
      for (Suite suite : Suites.all()) {
        succeeded &= run(suite, rig);
      }
      printLegend(rig, System.out);
      return succeeded ? 0 : 1;
    }
  }

  private static boolean run(Suite suite, Rig rig) throws InterruptedException {
    Plan plan = rig.plan();
    var chosen = suite.topics().stream().filter(plan.topics()::contains).toList();
    try {
      if (!chosen.isEmpty()) {
        suite.run(rig);
      }
      return true;
    } catch (IOException e) {
      // A subclass's message is often no more than a path.
      Object cause = e.getClass() == IOException.class ? e.getMessage() : e;
      System.err.println("canele bench: " + chosen + ": " + cause);
      return false;
    }
  }

  private static void printLegend(Rig rig, PrintStream out) throws IOException {
    List<Result> results = rig.printed();
    if (results.stream().flatMap(row -> row.contestants().stream()).anyMatch(Contestant::peer)) {
      out.println("Ratio:   times faster than the best C MPI in the row");
      out.println("         (in brackets, the median of the ratios within each repeat)");
    }
    if (!results.isEmpty()) {
      out.printf(
          "Figures: the best of up to %d turns, each the median of %d rounds%n",
          rig.plan().effort().repeats(), Series.ROUNDS);
    }
    List<String> peers = rig.peerVersions();
    out.println("Machine: " + Machine.hardware());
    out.println("JDK:     " + Machine.jdk());
    out.println("Peers:   " + (peers.isEmpty() ? "none" : String.join(", ", peers)));
  }
}
