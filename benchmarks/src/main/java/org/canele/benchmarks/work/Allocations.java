package org.canele.benchmarks.work;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;

/** Counts what a rank allocates on its heap. */
final class Allocations {
  private Allocations() {}

  /** Returns the bytes that all threads allocate during a round. */
  static long during(Part part, int iterations) throws InterruptedException {
    var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
    long before = threads.getTotalThreadAllocatedBytes();
    part.timeRound(iterations);
    return threads.getTotalThreadAllocatedBytes() - before;
  }
}
