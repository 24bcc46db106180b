package org.canele.benchmarks.suite;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.canele.benchmarks.contest.Contest;
import org.canele.benchmarks.contest.Contestant;
import org.canele.benchmarks.contest.Job;
import org.canele.benchmarks.contest.Peer;
import org.canele.benchmarks.contest.Result;
import org.canele.benchmarks.contest.Workspace;
import org.canele.benchmarks.report.Table;
import org.canele.benchmarks.work.Transport;

/** A suite's means of starting jobs and reporting. Whatever it starts ends with the workspace. */
public final class Rig {
  private static final Duration ANSWER_TIMEOUT = Duration.ofSeconds(30);

  private final Plan plan;
  private final Workspace workspace;
  private final String script;
  private final String jar;
  private final Set<String> peerVersions = new LinkedHashSet<>();
  private final List<Result> printed = new ArrayList<>();

  /** Makes a rig that starts jobs with the entry script, and finds their programs in the jar. */
  public Rig(Plan plan, Workspace workspace, String script, String jar) {
    this.plan = plan;
    this.workspace = workspace;
    this.script = script;
    this.jar = jar;
  }

  /** Returns what the user asked for. */
  public Plan plan() {
    return plan;
  }

  /** Returns the command for a Canele job, given the options of {@code canele run}. */
  public List<String> job(int ranks, List<String> options, Class<?> main, String... arguments) {
    var command = new ArrayList<>(List.of(script, "run", "-n", String.valueOf(ranks)));
    command.addAll(options);
    command.addAll(List.of("-cp", jar, main.getName()));
    command.addAll(List.of(arguments));
    return List.copyOf(command);
  }

  /** Runs a command to a successful end, and returns its standard output and error together. */
  public String output(List<String> command, Duration timeout)
      throws IOException, InterruptedException {
    return workspace.output(command, timeout);
  }

  /** Builds a C file that lies beside a class for each installed MPI, unless the plan says no. */
  public List<Peer> peers(Class<?> beside, String twin) throws InterruptedException {
    List<Peer> peers =
        plan.peers() ? Peer.findAll(workspace, beside, twin, this::progress) : List.of();
    peers.forEach(peer -> peerVersions.add(peer.toString()));
    return peers;
  }

  /** Returns a contest, which the caller closes. */
  public Contest contest(Transport transport, List<Contestant> contestants) {
    var contest = new Contest(workspace, transport, contestants, ANSWER_TIMEOUT, this::progress);
    contest.showTurns(plan.showTurns());
    return contest;
  }

  /** Starts ranks that take orders from the caller, who closes them. */
  public Job start(Contestant contestant) throws IOException, InterruptedException {
    return new Job(workspace, contestant, ANSWER_TIMEOUT);
  }

  /** Says what is going on, on standard error. */
  public void progress(String line) {
    System.err.println(line);
  }

  /** Prints figures, and an empty line after them. */
  public void print(String text) {
    System.out.println(text.stripTrailing() + "\n");
  }

  /** Prints the results of contests as a table, and then fails if Canele did in any. */
  public void print(List<Result> results) throws IOException {
    if (!results.isEmpty()) {
      print(Table.of(results));
      printed.addAll(results);
    }
    if (results.stream().anyMatch(Result::caneleFailed)) {
      throw new IOException("Canele failed");
    }
  }

  /** Returns the results of contests that have been printed. */
  public List<Result> printed() {
    return List.copyOf(printed);
  }

  /** Returns the name and version of each C library that was measured. */
  public List<String> peerVersions() {
    return List.copyOf(peerVersions);
  }
}
