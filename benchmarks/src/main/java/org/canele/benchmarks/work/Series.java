package org.canele.benchmarks.work;

import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * One contestant's turns at one workload. A turn is a few short rounds and yields their median; the
 * figure is the best turn. C and Java are both measured by this class.
 */
public final class Series {
  /** The rounds in a turn. The median drops those in which the ranks were still waking. */
  public static final int ROUNDS = 7;

  private static final Duration COMPILER_PAUSE = Duration.ofMillis(40);
  private static final int MAX_GROWTH = 16;

  private final Team ranks;
  private final Workload workload;
  private final long roundNs;
  private final List<Double> turns = new ArrayList<>();
  private int iterations = 1;

  /** Makes a series whose rounds last about {@code round}, or one iteration if that is longer. */
  public Series(Team ranks, Workload workload, Duration round) {
    this.ranks = ranks;
    this.workload = workload;
    this.roundNs = round.toNanos();
  }

  /**
   * Finds the length of a round, takes turns that do not count, and checks the payloads.
   *
   * @param warmUpTurns how many; a pause follows each, as two spinning ranks leave a JIT compiler
   *     no core
   */
  public void prepare(int warmUpTurns) throws IOException, InterruptedException {
    // The first iteration connects the ranks and touches the memory, so its time says nothing.
    ranks.execute(new Order(workload, 1, 1));
    int before;
    do {
      before = iterations;
      measure(1);
    } while (iterations > 2L * before);
    for (int i = 0; i < warmUpTurns; i++) {
      measure(ROUNDS);
      Thread.sleep(COMPILER_PAUSE);
    }
    check();
  }

  /** Takes a turn, and returns its nanoseconds per message. */
  public double takeTurn() throws IOException, InterruptedException {
    double ns = measure(ROUNDS);
    turns.add(ns);
    return ns;
  }

  /** Returns the nanoseconds per message of each turn so far. */
  public List<Double> turns() {
    return List.copyOf(turns);
  }

  private double measure(int rounds) throws IOException, InterruptedException {
    long[] times = ranks.execute(new Order(workload, iterations, rounds)).getFirst();
    Arrays.sort(times);
    double iterationNs = (double) times[rounds / 2] / iterations;
    // Rounds never shrink: one disturbed turn must not leave the next too short to time.
    iterations = (int) Math.clamp(roundNs / iterationNs, iterations, 1.0 * MAX_GROWTH * iterations);
    return iterationNs / workload.transfers();
  }

  private void check() throws IOException, InterruptedException {
    List<long[]> answers = ranks.execute(Order.check(workload));
    for (int rank = 0; rank < answers.size(); rank++) {
      long expected = workload.pattern().checkedBytes(workload, rank, answers.size());
      long right = answers.get(rank)[0];
      if (right != expected) {
        throw new IOException(
            "wrong payload: rank %d got %d of %d bytes right in %s"
                .formatted(rank, right, expected, workload));
      }
    }
  }
}
