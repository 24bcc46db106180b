package org.canele.benchmarks.coll;

import org.canele.benchmarks.work.Pattern;
import org.canele.benchmarks.work.Workload;

/**
 * The collectives that are measured, on doubles. A round is calls back to back between two
 * barriers, so it counts the slowest rank.
 */
public enum Operation implements Pattern {
  BARRIER,
  /** The root moves on by one rank each time, so that calls cannot merely stream out of it. */
  BROADCAST,
  /** A sum, from one buffer into another. */
  ALLREDUCE,
  /** The workload's bytes go to each rank. */
  ALLTOALL;

  @Override
  public long checkedBytes(Workload workload, int rank, int ranks) {
    return (long) workload.bytes() * (this == ALLTOALL ? ranks : 1);
  }

  @Override
  public int transfers(Workload workload) {
    return 1;
  }
}
