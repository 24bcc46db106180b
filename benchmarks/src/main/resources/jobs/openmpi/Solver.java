package jobs.openmpi;

import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;

/**
 * Smooths a ring of doubles that the ranks share out. Each step exchanges a halo with both
 * neighbours, averages three points, and sums one double. The argument is the number of steps.
 */
public final class Solver {
  private static final int CELLS = 8192;
  private static final int HALO = 64;

  private Solver() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    int steps = Integer.parseInt(args[0]);
    Intracomm world = MPI.COMM_WORLD;
    int rank = world.getRank();
    int ranks = world.getSize();
    int left = (rank + ranks - 1) % ranks;
    int right = (rank + 1) % ranks;
    int own = CELLS / ranks;
    var cells = new double[own + 2 * HALO];
    var next = new double[cells.length];
    for (int i = 0; i < own; i++) {
      int place = rank * own + i;
      cells[HALO + i] = place * place % 1009;
    }
    var out = new double[HALO];
    var in = new double[HALO];
    var edges = new double[1];
    var sum = new double[1];
    double total = 0;
    for (int step = 0; step < steps; step++) {
      System.arraycopy(cells, own, out, 0, HALO);
      world.sendRecv(out, HALO, MPI.DOUBLE, right, 0, in, HALO, MPI.DOUBLE, left, 0);
      System.arraycopy(in, 0, cells, 0, HALO);
      System.arraycopy(cells, HALO, out, 0, HALO);
      world.sendRecv(out, HALO, MPI.DOUBLE, left, 1, in, HALO, MPI.DOUBLE, right, 1);
      System.arraycopy(in, 0, cells, HALO + own, HALO);
      average(cells, next, own);
      double[] old = cells;
      cells = next;
      next = old;
      edges[0] = cells[HALO] + 2 * cells[HALO + own - 1];
      world.allReduce(edges, sum, 1, MPI.DOUBLE, MPI.SUM);
      total += sum[0];
    }
    if (rank == 0) {
      System.out.print("result ");
      System.out.println(total);
    }
    MPI.Finalize();
  }

  private static void average(double[] cells, double[] next, int own) {
    for (int i = HALO; i < HALO + own; i++) {
      next[i] = (cells[i - 1] + cells[i] + cells[i + 1]) * (1.0 / 3);
    }
  }
}
