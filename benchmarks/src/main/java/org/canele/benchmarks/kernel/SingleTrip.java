package org.canele.benchmarks.kernel;

import org.canele.benchmarks.work.Part;
import org.canele.benchmarks.work.TwoSided;

/** See {@link TwoSided#SINGLE_TRIP}. */
record SingleTrip(PingPong pingPong) implements Part {
  @Override
  public long timeRound(int iterations) throws InterruptedException {
    long start = System.nanoTime();
    pingPong.iterate(iterations);
    return System.nanoTime() - start;
  }

  @Override
  public long countRightBytes() throws InterruptedException {
    return pingPong.countRightBytes();
  }
}
