package org.canele.tests.swap.rank;

import static org.canele.tests.swap.rank.Held.check;

import java.nio.IntBuffer;
import java.util.concurrent.FutureTask;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import mpi.Win;

/** Pending messages and a collective, a buffered message, an epoch, a file and blocked threads. */
final class HeldMpi implements Held {
  private final int[] posted = new int[1];
  private final int[] sum = {5};
  private final IntBuffer exposed = MPI.newIntBuffer(1);
  private FutureTask<Status> blockedReceive;
  private FutureTask<Intracomm> blockedSplit;
  private Intracomm comm;
  private Intracomm parent;
  private Request receive;
  private Request reduction;
  private Win win;
  private File file;

  @Override
  public void begin(int rank) throws Exception {
    MPI.InitThread(null, MPI.THREAD_MULTIPLE);
    comm = MPI.COMM_WORLD.dup();
    parent = MPI.COMM_WORLD.dup();
    blockedReceive = new FutureTask<>(() -> comm.recv(new int[1], 1, MPI.INT, 1 - rank, 3));
    blockedSplit = new FutureTask<>(() -> parent.split(0, -rank));
    Thread.ofPlatform().start(blockedReceive);
    receive = comm.iRecv(posted, 1, MPI.INT, 1 - rank, 1);
    MPI.attachBuffer(new byte[1000]);
    comm.bSend(new int[] {22}, 1, MPI.INT, 1 - rank, 2);
    win = new Win(exposed, 1, 1, MPI.INFO_NULL, comm);
    win.lock(MPI.LOCK_EXCLUSIVE, 1 - rank, 0);
    file = new File(comm, "held", MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE);
    file.writeOrderedBegin(new int[] {40 + rank}, 1, MPI.INT);
    if (rank == 0) {
      startCollectives();
    }
  }

  private void startCollectives() throws MPIException {
    reduction = comm.iAllReduce(sum, 1, MPI.INT, MPI.SUM);
    Thread.ofPlatform().start(blockedSplit);
  }

  private void checkThatTheNewBuildKnowsTheOldMessage(int peer) throws MPIException {
    comm.setErrhandler(MPI.ERRORS_RETURN);
    String refusal = "none";
    try {
      // It would fit in the buffer alone.
      comm.bSend(new byte[800], 800, MPI.BYTE, peer, 2);
    } catch (MPIException full) {
      refusal = full.getMessage();
    }
    check(
        refusal.contains(Interface.NEW_WORDS) && refusal.contains("holds 1 messages"),
        "the new build manages the buffer, but the refusal is: " + refusal);
    MPI.COMM_WORLD.barrier();
  }

  @Override
  public void finish(int rank) throws Exception {
    if (rank == 1) {
      startCollectives();
    }
    checkThatTheNewBuildKnowsTheOldMessage(1 - rank);
    int[] got = new int[1];
    comm.send(new int[] {11}, 1, MPI.INT, 1 - rank, 1);
    comm.send(got, 1, MPI.INT, 1 - rank, 3);
    comm.recv(got, 1, MPI.INT, 1 - rank, 2);
    MPI.detachBuffer();
    Request.waitAll(new Request[] {receive, reduction});
    check(posted[0] == 11 && got[0] == 22 && sum[0] == 10, "what was pending has ended");
    check(blockedReceive.get().getTag() == 3, "the receive inside the old provider returned");
    check(blockedSplit.get().getRank() == 1 - rank, "the split inside the old provider returned");
    win.put(new int[] {33}, 1, MPI.INT, 1 - rank, 0, 1, MPI.INT);
    win.unlock(1 - rank);
    win.free();
    file.writeOrderedEnd(null);
    file.readAt(4L * (1 - rank), got, 1, MPI.INT);
    file.close();
    check(exposed.get(0) == 33 && got[0] == 41 - rank, "the window and the file still work");
    MPI.Finalize();
  }
}
