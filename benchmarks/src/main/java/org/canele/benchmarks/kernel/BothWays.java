package org.canele.benchmarks.kernel;

import org.canele.benchmarks.work.TwoSided;
import org.canele.benchmarks.work.Workload;

/** See {@link TwoSided#BOTH_WAYS}. */
final class BothWays extends Kernel {
  private final int messages;

  BothWays(int rank, Buffers.Maker buffers, Workload workload) {
    super(rank, buffers, workload);
    messages = workload.messages();
  }

  @Override
  void iterate(int iterations) throws InterruptedException {
    for (int i = 0; i < iterations; i++) {
      exchange();
    }
  }

  private void exchange() throws InterruptedException {
    in.beginBatch();
    for (int i = 0; i < messages; i++) {
      in.startReceive(i, i, DATA_TAG);
    }
    out.beginBatch();
    for (int i = 0; i < messages; i++) {
      out.startSend(i, i, DATA_TAG);
    }
    out.awaitBatch();
    in.awaitBatch();
  }
}
