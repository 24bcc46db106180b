package org.canele.benchmarks.onesided;

import org.canele.benchmarks.work.Pattern;
import org.canele.benchmarks.work.Workload;

/**
 * What rank 0 does to memory that the library allocated on rank 1, which waits in a barrier. Each
 * operation has taken effect before the next begins.
 */
enum Access implements Pattern {
  /** A put and a fence; in C, {@code MPI_Put} and {@code MPI_Win_flush}. */
  PUT,
  /** A blocking get; in C, {@code MPI_Get} and {@code MPI_Win_flush}. */
  GET,
  /** A fetch-and-add of 64 bits; in C, {@code MPI_Fetch_and_op} and {@code MPI_Win_flush}. */
  ADD;

  /** Tells whether the bytes end up on this rank. */
  boolean landsOn(int rank) {
    return rank == (this == GET ? 0 : 1);
  }

  @Override
  public long checkedBytes(Workload workload, int rank, int ranks) {
    return landsOn(rank) ? workload.bytes() : 0;
  }

  @Override
  public int transfers(Workload workload) {
    return 1;
  }
}
