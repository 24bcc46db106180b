package org.canele.benchmarks.cell;

import mpi.MPI;
import mpi.MPIException;
import org.canele.cell.job.SimulatedJob;

/**
 * A ping-pong of two MPI ranks on the simulated Cell, in buffered and in synchronous mode. Rank 0
 * prints a line for each mode: its name, the microseconds of a short message, and the GB/s of a
 * long one.
 */
public final class ModeRanks {
  private static final int SHORT_BYTES = 8;
  private static final int LONG_BYTES = 1 << 20;
  private static final int SHORT_ROUNDS = 200;
  private static final int LONG_ROUNDS = 10;

  /** How a message is sent. */
  enum Mode {
    BUFFERED,
    SYNCHRONOUS
  }

  private ModeRanks() {}

  static void main(String[] args) throws MPIException {
    MPI.Init(args);
    MPI.attachBuffer(new byte[2 * (LONG_BYTES + MPI.BSEND_OVERHEAD)]);
    for (Mode mode : Mode.values()) {
      double microseconds = oneWayPs(mode, SHORT_BYTES, SHORT_ROUNDS) / 1e6;
      double gigabytes = 1e3 * LONG_BYTES / oneWayPs(mode, LONG_BYTES, LONG_ROUNDS);
      if (MPI.COMM_WORLD.getRank() == 0) {
        System.out.println(mode + " " + microseconds + " " + gigabytes);
      }
    }
    MPI.detachBuffer();
    MPI.Finalize();
  }

  private static double oneWayPs(Mode mode, int bytes, int rounds) throws MPIException {
    byte[] message = new byte[bytes];
    int rank = MPI.COMM_WORLD.getRank();
    MPI.COMM_WORLD.barrier();
    long startPs = SimulatedJob.nowPs();
    for (int turn = 0; turn < 2 * rounds; turn++) {
      if (turn % 2 != rank) {
        MPI.COMM_WORLD.recv(message, bytes, MPI.BYTE, 1 - rank, 0);
      } else if (mode == Mode.BUFFERED) {
        MPI.COMM_WORLD.bSend(message, bytes, MPI.BYTE, 1 - rank, 0);
      } else {
        MPI.COMM_WORLD.sSend(message, bytes, MPI.BYTE, 1 - rank, 0);
      }
    }
    return (double) (SimulatedJob.nowPs() - startPs) / (2 * rounds);
  }
}
