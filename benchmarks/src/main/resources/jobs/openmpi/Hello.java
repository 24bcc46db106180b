package jobs.openmpi;

import mpi.MPI;
import mpi.MPIException;

/** Starts, meets the other ranks once, and ends. The result is the number of ranks. */
public final class Hello {
  private Hello() {}

  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    MPI.COMM_WORLD.barrier();
    if (MPI.COMM_WORLD.getRank() == 0) {
      // A concatenation would make classes at run time, which would be counted as the library's.
      System.out.print("result ");
      System.out.println(MPI.COMM_WORLD.getSize());
    }
    MPI.Finalize();
  }
}
