package org.canele.benchmarks.gradient;

import org.canele.benchmarks.work.Pattern;
import org.canele.benchmarks.work.Workload;

/** One whole solution of Poisson's equation. The workload's bytes are those of a row of doubles. */
public enum Solve implements Pattern {
  GRADIENT;

  /** The side of the square that the example takes by default. */
  public static final int USUAL_SIDE = 200;

  /** Returns the workload for a square with this side. */
  public static Workload square(int side) {
    return new Workload(GRADIENT, side * Double.BYTES, 1, 1);
  }

  static int side(Workload workload) {
    return workload.bytes() / Double.BYTES;
  }

  /** The whole solution counts as right, on every rank, if its largest error is small. */
  @Override
  public long checkedBytes(Workload workload, int rank, int ranks) {
    return (long) workload.bytes() * side(workload);
  }

  @Override
  public int transfers(Workload workload) {
    return 1;
  }
}
