package org.canele.benchmarks.start;

import mpi.MPI;
import mpi.MPIException;

/** Rank 0 prints the greeting that rank 1 sends it through MPI. */
public final class MpiHello {
  private MpiHello() {}

  /** Runs one of two ranks. */
  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    char[] text = new char[BareHello.GREETING.length()];
    if (MPI.COMM_WORLD.getRank() == 0) {
      MPI.COMM_WORLD.recv(text, text.length, MPI.CHAR, 1, 0);
      System.out.println(text);
    } else {
      MPI.COMM_WORLD.send(BareHello.GREETING.toCharArray(), text.length, MPI.CHAR, 0, 0);
    }
    MPI.Finalize();
  }
}
