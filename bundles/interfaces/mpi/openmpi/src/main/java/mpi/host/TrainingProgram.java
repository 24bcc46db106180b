package mpi.host;

import java.nio.ByteBuffer;
import java.util.Arrays;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;

/** The job that the start-up cache records. It makes the calls that most programs make. */
public final class TrainingProgram {
  /** One message length for each transfer protocol. */
  private static final int[] COUNTS = {1, 1 << 13, 1 << 17};

  /** A communicator's first collectives go by messages, and later ones through shared memory. */
  private static final int CALLS_BEFORE_AREA = 16;

  private TrainingProgram() {}

  /** Runs one rank. */
  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    world.barrier();
    int next = (world.getRank() + 1) % world.getSize();
    int previous = (world.getRank() + world.getSize() - 1) % world.getSize();
    for (int count : COUNTS) {
      double[] out = new double[count];
      double[] in = new double[count];
      world.sendRecv(out, count, MPI.DOUBLE, next, 0, in, count, MPI.DOUBLE, previous, 0);
      Request receive = world.iRecv(MPI.newDoubleBuffer(count), count, MPI.DOUBLE, previous, 0);
      world.send(out, count, MPI.DOUBLE, next, 0);
      receive.waitFor();
      Request send = world.iSend(MPI.newDoubleBuffer(count), count, MPI.DOUBLE, next, 0);
      world.recv(in, count, MPI.DOUBLE, previous, 0);
      Request.waitAll(new Request[] {send});
      ByteBuffer bytes = MPI.newByteBuffer(count);
      receive = world.iRecv(MPI.newByteBuffer(count), count, MPI.BYTE, previous, 0);
      world.send(bytes, count, MPI.BYTE, next, 0);
      receive.waitFor();
      send = world.iSend(MPI.newByteBuffer(count), count, MPI.BYTE, next, 0);
      world.probe(previous, 0);
      world.recv(bytes, count, MPI.BYTE, MPI.ANY_SOURCE, MPI.ANY_TAG);
      send.waitFor();
    }
    collectives(world);
    for (int i = 0; i < CALLS_BEFORE_AREA; i++) {
      world.barrier();
    }
    collectives(world);
    MPI.Finalize();
  }

  private static void collectives(Intracomm world) throws MPIException {
    for (int count : COUNTS) {
      double[] out = new double[count];
      double[] in = new double[count];
      world.bcast(out, count, MPI.DOUBLE, 0);
      world.reduce(out, in, count, MPI.DOUBLE, MPI.MAX, 0);
      world.allReduce(out, in, count, MPI.DOUBLE, MPI.SUM);
      int[] counts = new int[world.getSize()];
      int[] starts = new int[counts.length];
      Arrays.fill(counts, count / counts.length);
      Arrays.setAll(starts, rank -> rank * counts[0]);
      world.allToAllv(out, counts, starts, MPI.DOUBLE, in, counts, starts, MPI.DOUBLE);
    }
    world.allReduce(new int[1], 1, MPI.INT, MPI.SUM);
    world.allReduce(new long[1], 1, MPI.LONG, MPI.SUM);
    int[] all = new int[world.getSize()];
    world.allGather(new int[1], 1, MPI.INT, all, 1, MPI.INT);
    world.gather(new int[1], 1, MPI.INT, all, 1, MPI.INT, 0);
    world.scatter(all, 1, MPI.INT, new int[1], 1, MPI.INT, 0);
    world.allToAll(all.clone(), 1, MPI.INT, all, 1, MPI.INT);
  }
}
