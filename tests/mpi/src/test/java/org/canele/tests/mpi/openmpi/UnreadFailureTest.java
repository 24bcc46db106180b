package org.canele.tests.mpi.openmpi;

import static mpi.MPI.BYTE;
import static mpi.MPI.COMM_SELF;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.canele.tests.mpi.openmpi.Fixtures.committed;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.freshPath;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.next;
import static org.canele.tests.mpi.openmpi.Fixtures.previous;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;

import java.lang.foreign.MemorySegment;
import java.nio.file.Files;
import java.nio.file.Path;
import mpi.Datatype;
import mpi.File;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import org.canele.Data;
import org.canele.kit.mpi.MpiRank;
import org.canele.kit.mpi.MpiTest;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

/** What becomes of operations that nobody waits for. */
@Timeout(60)
class UnreadFailureTest {
  private static final int LONG_MESSAGE = 100_000;

  @BeforeEach
  void start() throws MPIException {
    MPI.Init(null);
    COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
  }

  /** The failure must outlive the exception, since the rank's exit status comes from it. */
  private void assertFinalizeFails(int errorClass, String... words) {
    assertThatThrownBy(MPI::Finalize)
        .hasMessageContainingAll(words)
        .isInstanceOfSatisfying(
            MPIException.class, thrown -> assertThat(thrown.getErrorClass()).isEqualTo(errorClass));
    assertThat(MpiRank.of(this).engine().unreadFailures().summary()).isPresent();
  }

  @MpiTest(
      drivers = {"shm", "tcp"},
      ranks = {1, 2},
      fresh = true)
  void bufferedSendsThatNobodyReceivesFailFinalize() throws Exception {
    MPI.attachBuffer(new byte[1000]);
    for (int tag = 5; tag < 9; tag++) {
      COMM_WORLD.bSend(ints(1), 1, INT, next(), tag);
    }
    COMM_WORLD.recv(new int[1], 1, INT, previous(), 5);
    assertFinalizeFails(
        MPI.ERR_OTHER, "with tag 6 was buffered and never received, nor were 2 more");
  }

  @MpiTest(
      drivers = {"shm", "tcp"},
      fresh = true)
  void soDoFreedSendsOnAFreedCommunicator() throws Exception {
    Intracomm comm = COMM_WORLD.dup();
    comm.iSend(new int[LONG_MESSAGE], (long) LONG_MESSAGE, INT, next(), 3).free();
    comm.free();
    assertFinalizeFails(MPI.ERR_OTHER, "400000 bytes to rank " + next() + " with tag 3 was never");
  }

  @MpiTest(fresh = true)
  void soDoSendsThatWereNeverWaitedFor() throws Exception {
    COMM_WORLD.sSendInit(MPI.newIntBuffer(1), 1, INT, next(), 4).start();
    assertFinalizeFails(MPI.ERR_OTHER, "with tag 4 was never received");
  }

  @MpiTest(fresh = true)
  void aFreedReceiveThatIsTooShortFailsFinalize() throws Exception {
    Prequest receive = COMM_WORLD.recvInit(MPI.newIntBuffer(1), 1, INT, previous(), 0);
    receive.start();
    receive.free();
    COMM_WORLD.send(ints(1, 2), 2, INT, next(), 0);
    assertFinalizeFails(MPI.ERR_TRUNCATE, "the receive from rank " + previous());
  }

  @MpiTest(ranks = 1, fresh = true)
  void soDoesOneThatHadFailedWhenItWasFreed() throws Exception {
    COMM_WORLD.send(ints(1, 2), 2, INT, 0, 0);
    COMM_WORLD.iRecv(MPI.newIntBuffer(1), 1, INT, 0, 0).free();
    assertFinalizeFails(MPI.ERR_TRUNCATE, "the message has 8 bytes");
  }

  @MpiTest(
      drivers = {"shm", "tcp", "cellsim-reordered"},
      ranks = 3,
      fresh = true)
  void whatCanEndDoesAndWhatLosesNothingIsNoFailure() throws Exception {
    int[] sent = fill(LONG_MESSAGE, i -> i);
    int[][] got = new int[2][LONG_MESSAGE];
    COMM_WORLD.iRecv(got[0], (long) LONG_MESSAGE, INT, previous(), 0).free();
    COMM_WORLD.iRecv(got[1], (long) LONG_MESSAGE, INT, previous(), 1).free();
    COMM_WORLD.iRecv(MPI.newIntBuffer(1), 1, INT, MPI.ANY_SOURCE, 2).free();
    COMM_WORLD.iRecv(MPI.newIntBuffer(1), 1, INT, previous(), 2);
    Request withdrawn = COMM_WORLD.isSend(MPI.newIntBuffer(1), 1, INT, next(), 3);
    withdrawn.cancel();
    withdrawn.free();
    MPI.attachBuffer(new byte[4 * LONG_MESSAGE + MPI.BSEND_OVERHEAD]);
    COMM_WORLD.iSend(sent, (long) LONG_MESSAGE, INT, next(), 0).free();
    COMM_WORLD.bSend(sent, LONG_MESSAGE, INT, next(), 1);
    MPI.Finalize();
    assertThat(got).isDeepEqualTo(new int[][] {sent, sent});
    assertThat(MpiRank.of(this).engine().unreadFailures().summary()).isEmpty();
  }

  @MpiTest(fresh = true)
  void finalizeWaitsForTheWritesToAFileLeftOpen() throws Exception {
    Path path = freshPath();
    File file = new File(COMM_WORLD, path.toString(), MPI.MODE_CREATE | MPI.MODE_WRONLY);
    file.setAtomicity(true);
    // A system call for each int makes the write outlast Finalize's own work.
    file.setView(0, INT, committed(Datatype.createResized(INT, 0, 8)), "native");
    int me = rank();
    if (me == 1) {
      file.iWrite(new int[LONG_MESSAGE], (long) LONG_MESSAGE, INT);
    }
    MPI.Finalize();
    if (me == 1) {
      assertThat(path).hasSize(8L * LONG_MESSAGE - 4);
      Files.delete(path);
    }
  }

  @EnabledOnOs(value = OS.LINUX, disabledReason = "it writes to /dev/full")
  @MpiTest(ranks = 1, fresh = true)
  void writesToAFullDiskFailFinalizeHoweverTheyWereLeft() throws Exception {
    File file = new File(COMM_SELF, "/dev/full", MPI.MODE_WRONLY);
    file.iWrite(MPI.newIntBuffer(1), 1, INT).free();
    file.iWrite(MPI.newIntBuffer(1), 1, INT);
    file.writeAllBegin(MPI.newIntBuffer(1), 1, INT);
    assertFinalizeFails(MPI.ERR_NO_SPACE, "a write to '/dev/full' failed", "2 more");
  }

  @MpiTest(ranks = 1, fresh = true)
  void anErrorOnTheFilesThreadEndsItsWrite() throws Exception {
    int modes = MPI.MODE_CREATE | MPI.MODE_WRONLY | MPI.MODE_DELETE_ON_CLOSE;
    File file = new File(COMM_SELF, freshPath().toString(), modes);
    assertThatThrownBy(() -> file.write(new Broken(), 1, BYTE))
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("StackOverflowError");
    file.close();
    MPI.Finalize();
  }

  private static final class Broken implements Data {
    @Override
    public long size() {
      return 1;
    }

    @Override
    public void copyOut(long offset, MemorySegment target, long targetOffset, long length) {
      throw new StackOverflowError();
    }

    @Override
    public void copyIn(long offset, MemorySegment source, long sourceOffset, long length) {
      throw new StackOverflowError();
    }
  }
}
