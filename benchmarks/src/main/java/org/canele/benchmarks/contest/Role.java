package org.canele.benchmarks.contest;

/** Why a contestant takes part. */
public enum Role {
  /** A C MPI. Ratios are to the best of these. */
  PEER,
  /** A library for the JVM that does less than MPI. It is shown, and is in no ratio. */
  REFERENCE,
  /** Canele, through the API that the benchmark is about. */
  CANELE,
  /** Canele through an interface with less to do than MPI, to show what MPI's layer costs. */
  BENEATH_MPI;

  /** Tells whether it is Canele's, so that it gets a ratio and its failure is the command's. */
  public boolean isOwn() {
    return this == CANELE || this == BENEATH_MPI;
  }
}
