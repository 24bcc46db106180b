package org.canele.benchmarks.work;

/** One rank's part in a workload. */
public interface Part {
  /** Lines up with the other ranks, does the iterations, and returns their nanoseconds. */
  long timeRound(int iterations) throws InterruptedException;

  /** Clears what it receives into, does one iteration, and returns how many bytes are right. */
  long countRightBytes() throws InterruptedException;
}
