package org.canele.benchmarks.coll;

import java.nio.DoubleBuffer;

/** An API through which collectives are measured. */
public interface Library {
  /** Returns this process's number. */
  int rank();

  /** Returns the number of ranks. */
  int size();

  /** Returns once every rank has called. */
  void barrier() throws InterruptedException;

  /** Fills each rank's buffer from the root's. */
  void broadcast(DoubleBuffer data, int root) throws InterruptedException;

  /** Gives each rank the sums of all inputs. */
  void allReduce(DoubleBuffer input, DoubleBuffer output) throws InterruptedException;

  /** Sends {@code count} doubles of the input to each rank. */
  void allToAll(DoubleBuffer input, DoubleBuffer output, int count) throws InterruptedException;
}
