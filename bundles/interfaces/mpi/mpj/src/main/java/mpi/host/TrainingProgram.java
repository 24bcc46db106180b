package mpi.host;

import java.io.Serializable;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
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

  @SuppressWarnings("ArrayRecordComponent") // Samples are never compared.
  private record Sample(int number, String text, double[] array, List<?> list)
      implements Serializable {}

  private TrainingProgram() {}

  /** Runs one rank. */
  public static void main(String[] args) throws MPIException {
    MPI.Init(args);
    Intracomm world = MPI.COMM_WORLD;
    world.Barrier();
    int next = (world.Rank() + 1) % world.Size();
    int previous = (world.Rank() + world.Size() - 1) % world.Size();
    for (int count : COUNTS) {
      double[] out = new double[count];
      double[] in = new double[count];
      world.Sendrecv(out, 0, count, MPI.DOUBLE, next, 0, in, 0, count, MPI.DOUBLE, previous, 0);
      Request receive = world.Irecv(in, 0, count, MPI.DOUBLE, previous, 0);
      world.Send(out, 0, count, MPI.DOUBLE, next, 0);
      receive.Wait();
      Request send = world.Isend(out, 0, count, MPI.DOUBLE, next, 0);
      world.Recv(in, 0, count, MPI.DOUBLE, previous, 0);
      Request.Waitall(new Request[] {send});
    }
    objects(world, next, previous);
    collectives(world);
    for (int i = 0; i < CALLS_BEFORE_AREA; i++) {
      world.Barrier();
    }
    collectives(world);
    MPI.Finalize();
  }

  private static void objects(Intracomm world, int next, int previous) throws MPIException {
    Object[] box = {new Sample(1, "", new double[1], new ArrayList<>(List.of(1, 1L, 1.0)))};
    world.Send(box, 0, 1, MPI.OBJECT, next, 0);
    world.Probe(previous, 0);
    world.Recv(box, 0, 1, MPI.OBJECT, MPI.ANY_SOURCE, MPI.ANY_TAG);
    world.Bcast(box, 0, 1, MPI.OBJECT, 0);
  }

  private static void collectives(Intracomm world) throws MPIException {
    for (int count : COUNTS) {
      double[] out = new double[count];
      double[] in = new double[count];
      world.Bcast(out, 0, count, MPI.DOUBLE, 0);
      world.Reduce(out, 0, in, 0, count, MPI.DOUBLE, MPI.MAX, 0);
      world.Allreduce(out, 0, in, 0, count, MPI.DOUBLE, MPI.SUM);
      int[] counts = new int[world.Size()];
      int[] starts = new int[counts.length];
      Arrays.fill(counts, count / counts.length);
      Arrays.setAll(starts, rank -> rank * counts[0]);
      world.Alltoallv(out, 0, counts, starts, MPI.DOUBLE, in, 0, counts, starts, MPI.DOUBLE);
    }
    world.Allreduce(new int[1], 0, new int[1], 0, 1, MPI.INT, MPI.SUM);
    world.Allreduce(new long[1], 0, new long[1], 0, 1, MPI.LONG, MPI.SUM);
    int[] all = new int[world.Size()];
    world.Allgather(new int[1], 0, 1, MPI.INT, all, 0, 1, MPI.INT);
    world.Gather(new int[1], 0, 1, MPI.INT, all, 0, 1, MPI.INT, 0);
    world.Scatter(all, 0, 1, MPI.INT, new int[1], 0, 1, MPI.INT, 0);
    world.Alltoall(all.clone(), 0, 1, MPI.INT, all, 0, 1, MPI.INT);
  }
}
