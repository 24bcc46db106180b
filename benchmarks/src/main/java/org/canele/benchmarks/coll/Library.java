package org.canele.benchmarks.coll;

import java.nio.DoubleBuffer;

/** An API through which collectives are measured. Its buffers are direct and in native order. */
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

  /** Sends an equal block of the input to each rank. */
  void allToAll(DoubleBuffer input, DoubleBuffer output) throws InterruptedException;
}
