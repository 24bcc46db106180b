package org.canele.benchmarks.kernel;

import org.canele.benchmarks.work.Part;
import org.canele.benchmarks.work.TwoSided;
import org.canele.benchmarks.work.Workload;

/** One rank's part in a workload. */
abstract class Kernel implements Part {
  static final int DATA_TAG = 1;
  private static final int SIGNAL_TAG = 0;

  final boolean leads;
  final Buffers out;
  final Buffers in;
  private final Buffers empty;

  Kernel(int rank, Buffers.Maker buffers, Workload workload) {
    leads = rank == 0;
    var pattern = (TwoSided) workload.pattern();
    out = buffers.allocate(workload, pattern.sends(rank));
    in = buffers.allocate(workload, pattern.receives(rank));
    empty = buffers.allocate(Workload.latency(0), true);
  }

  /** Does the work. Each kernel has its own loop, so that no call in it has several targets. */
  abstract void iterate(int iterations) throws InterruptedException;

  @Override
  public final long timeRound(int iterations) throws InterruptedException {
    // Rank 0 speaks last, so rank 1 can do nothing before the clock that counts has started.
    if (!leads) {
      signalPeer();
    }
    awaitSignal();
    long start = System.nanoTime();
    if (leads) {
      signalPeer();
    }
    iterate(iterations);
    return System.nanoTime() - start;
  }

  @Override
  public long countRightBytes() throws InterruptedException {
    in.clear();
    iterate(1);
    return in.countRightBytes();
  }

  final void signalPeer() throws InterruptedException {
    empty.send(0, SIGNAL_TAG);
  }

  final void awaitSignal() throws InterruptedException {
    empty.receive(0, SIGNAL_TAG);
  }
}
