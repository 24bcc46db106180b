package jobs.mpj;

import java.util.Arrays;
import java.util.SplittableRandom;
import mpi.MPI;

/**
 * Solves sparse systems by conjugate gradients. A rank owns some columns of the matrix, so each
 * product ends in a sum of whole vectors. The argument is the number of systems.
 */
public final class Sparse {
  private static final int ORDER = 16_384;
  private static final int BANDS = 12;
  private static final int ITERATIONS = 40;
  private static final double DIAGONAL = 2 * BANDS;

  private final int own = ORDER / MPI.COMM_WORLD.Size();
  private final int first = own * MPI.COMM_WORLD.Rank();
  private final int[] rows = new int[own * 2 * BANDS];
  private final double[] weights = new double[rows.length];
  private final double[] partial = new double[ORDER];

  /** The matrix is symmetric, and positive definite since its diagonal dominates. */
  private Sparse() {
    int[] distances = new SplittableRandom(1).ints(BANDS, 1, ORDER).toArray();
    for (int entry = 0; entry < rows.length; entry++) {
      int column = first + entry / (2 * BANDS);
      int distance = distances[entry / 2 % BANDS];
      rows[entry] = Math.floorMod(column + (entry % 2 == 0 ? distance : -distance), ORDER);
      weights[entry] = -(1 + (column ^ rows[entry]) % 7) / 8.0;
    }
  }

  public static void main(String[] args) {
    int systems = Integer.parseInt(MPI.Init(args)[0]);
    var matrix = new Sparse();
    double total = 0;
    for (int system = 0; system < systems; system++) {
      double[] solution = new SplittableRandom(system).doubles(ORDER).toArray();
      var b = new double[ORDER];
      matrix.multiply(solution, b);
      total += matrix.dot(b, b);
      double[] error = matrix.solve(b);
      matrix.addScaled(error, -1, solution);
      if (!(matrix.dot(error, error) < 1e-12)) {
        throw new IllegalStateException("the solution of system " + system + " is wrong");
      }
    }
    if (MPI.COMM_WORLD.Rank() == 0) {
      System.out.println("result " + total);
    }
    MPI.Finalize();
  }

  /** Returns the solution, of which only this rank's part is filled in. */
  private double[] solve(double[] b) {
    var x = new double[ORDER];
    double[] residual = b.clone();
    double[] direction = b.clone();
    var product = new double[ORDER];
    double norm = dot(residual, residual);
    for (int iteration = 0; iteration < ITERATIONS; iteration++) {
      multiply(direction, product);
      double step = norm / dot(direction, product);
      addScaled(x, step, direction);
      addScaled(residual, -step, product);
      double oldNorm = norm;
      norm = dot(residual, residual);
      for (int i = first; i < first + own; i++) {
        direction[i] = residual[i] + norm / oldNorm * direction[i];
      }
    }
    return x;
  }

  private void multiply(double[] vector, double[] product) {
    Arrays.fill(partial, 0);
    for (int column = 0; column < own; column++) {
      double value = vector[first + column];
      partial[first + column] += DIAGONAL * value;
      for (int entry = column * 2 * BANDS; entry < (column + 1) * 2 * BANDS; entry++) {
        partial[rows[entry]] += weights[entry] * value;
      }
    }
    MPI.COMM_WORLD.Allreduce(partial, 0, product, 0, ORDER, MPI.DOUBLE, MPI.SUM);
  }

  private double dot(double[] a, double[] b) {
    double part = 0;
    for (int i = first; i < first + own; i++) {
      part += a[i] * b[i];
    }
    var sum = new double[1];
    MPI.COMM_WORLD.Allreduce(new double[] {part}, 0, sum, 0, 1, MPI.DOUBLE, MPI.SUM);
    return sum[0];
  }

  private void addScaled(double[] target, double factor, double[] vector) {
    for (int i = first; i < first + own; i++) {
      target[i] += factor * vector[i];
    }
  }
}
