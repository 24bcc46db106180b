package org.canele.benchmarks.start;

import java.io.IOException;
import java.time.Duration;
import mpi.MPI;
import mpi.MPIException;
import org.canele.benchmarks.gradient.GradientPart;
import org.canele.benchmarks.gradient.Solve;
import org.canele.benchmarks.kernel.MpiKernels;
import org.canele.benchmarks.suite.Rig;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Part;
import org.canele.benchmarks.work.Series;
import org.canele.benchmarks.work.Workload;

/**
 * Two ranks that work without a pause from their first message on, as a short job does. Then they
 * warm up, and work again. Rank 0 prints the mean time per transfer of each stretch.
 */
public final class ColdRanks {
  private static final long SLICE_NS = 20_000_000;
  private static final int MAX_GROWTH = 4;
  private static final int WARMING_SPANS = 4;

  enum Work {
    LATENCY("latency, 8 B", Workload.latency(8)),
    GRADIENT("gradient, 200 x 200", Solve.square(Solve.USUAL_SIDE));

    final String title;

    @SuppressWarnings("ImmutableEnumChecker") // A record of numbers and an enum.
    private final Workload workload;

    Work(String title, Workload workload) {
      this.title = title;
      this.workload = workload;
    }
  }

  private final Part part;
  private final int[] iterations = {1};

  private ColdRanks(Part part) {
    this.part = part;
  }

  /** Runs one rank. The arguments are a {@link Work} and the duration of the first stretch. */
  public static void main(String[] args) throws IOException, InterruptedException, MPIException {
    MPI.Init(args);
    int rank = MPI.COMM_WORLD.getRank();
    Workload workload = Work.valueOf(args[0]).workload;
    long spanNs = Duration.parse(args[1]).toNanos();
    Part part =
        workload.pattern() instanceof Solve
            ? new GradientPart(workload)
            : new MpiKernels(rank, Memory.HEAP).of(workload);
    var ranks = new ColdRanks(part);
    double coldNs = ranks.meanNsOver(spanNs);
    // Counted, not timed, so that both ranks agree.
    for (long spentNs = 0; spentNs < WARMING_SPANS * spanNs; spentNs += 4 * SLICE_NS) {
      ranks.meanNsOver(SLICE_NS);
      Series.pauseAfter(SLICE_NS);
    }
    double warmNs = ranks.meanNsOver(spanNs / 2);
    workload.checkRightBytes(part.countRightBytes(), rank, 2);
    if (rank == 0) {
      System.out.println(Rig.FIGURE + coldNs / workload.transfers());
      System.out.println(Rig.FIGURE + warmNs / workload.transfers());
    }
    MPI.Finalize();
  }

  /** Works in slices, after each of which rank 0 says how long the next is, or that none comes. */
  private double meanNsOver(long spanNs) throws InterruptedException, MPIException {
    long startNs = System.nanoTime();
    long done = 0;
    int count = 1;
    while (count > 0) {
      long ns = part.timeRound(count);
      done += count;
      boolean over = System.nanoTime() - startNs >= spanNs;
      iterations[0] = over ? 0 : Math.clamp(count * SLICE_NS / ns, 1, MAX_GROWTH * count);
      MPI.COMM_WORLD.bcast(iterations, 1, MPI.INT, 0);
      count = iterations[0];
    }
    return (double) (System.nanoTime() - startNs) / done;
  }
}
