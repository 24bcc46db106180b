package org.canele.tests.mpi.openmpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpi.openmpi.Fixtures.assertFails;
import static org.canele.tests.mpi.openmpi.Fixtures.direct;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.next;
import static org.canele.tests.mpi.openmpi.Fixtures.previous;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;

import java.nio.IntBuffer;
import java.util.List;
import mpi.MPI;
import mpi.MPIException;
import mpi.Message;
import mpi.Request;
import mpi.Status;
import org.canele.kit.mpi.MpiTest;

class SendTest {
  @MpiTest(ranks = {1, 2, 3, 8})
  void aRingPassesMessagesOfEverySize() throws MPIException {
    int me = rank();
    int from = previous();
    for (int count : new int[] {0, 1, 1000, 100_000}) {
      int[] got = new int[count + 1];
      Request sent = COMM_WORLD.iSend(direct(fill(count, i -> i + me)), count, INT, next(), count);
      Status status = COMM_WORLD.recv(got, count + 1, INT, ANY_SOURCE, ANY_TAG);
      sent.waitFor();
      assertThat(got).isEqualTo(fill(count + 1, i -> i < count ? i + from : 0));
      assertThat(
              List.of(status.getSource(), status.getTag(), status.getCount(INT), status.getError()))
          .containsExactly(from, count, count, MPI.SUCCESS);
      COMM_WORLD.barrier();
    }
  }

  @MpiTest
  void allModesKeepTheirOrder() throws MPIException {
    if (rank() == 0) {
      MPI.attachBuffer(new byte[1000]);
      COMM_WORLD.send(new int[] {0}, 1, INT, 1, 9);
      COMM_WORLD.bSend(new int[] {1}, 1, INT, 1, 9);
      COMM_WORLD.rSend(new int[] {2}, 1, INT, 1, 9);
      Request[] requests = {
        COMM_WORLD.isSend(direct(3), 1, INT, 1, 9),
        COMM_WORLD.ibSend(direct(4), 1, INT, 1, 9),
        COMM_WORLD.irSend(direct(5), 1, INT, 1, 9),
        COMM_WORLD.iSend(direct(6), 1, INT, 1, 9)
      };
      COMM_WORLD.sSend(new int[] {7}, 1, INT, 1, 9);
      Request.waitAll(requests);
      MPI.detachBuffer();
    } else {
      for (int i = 0; i < 8; i++) {
        int[] got = {-1};
        COMM_WORLD.recv(got, 1, INT, 0, 9);
        assertThat(got).containsExactly(i);
      }
    }
  }

  @MpiTest(drivers = {"shm", "tcp", "cellsim"})
  void twoRanksMayBothSendAShortMessageBeforeEitherReceives() throws MPIException {
    int me = rank();
    int from = previous();
    int[] halo = fill(4000, i -> i + me);
    COMM_WORLD.send(halo, halo.length, INT, next(), 0);
    COMM_WORLD.recv(halo, halo.length, INT, from, 0);
    assertThat(halo).isEqualTo(fill(4000, i -> i + from));
  }

  @MpiTest
  void aSynchronousSendWaitsForItsReceive() throws MPIException {
    Request sent = rank() == 0 ? COMM_WORLD.isSend(direct(1), 1, INT, 1, 0) : MPI.REQUEST_NULL;
    if (rank() == 1) {
      COMM_WORLD.probe(0, 0);
    }
    COMM_WORLD.barrier();
    assertThat(sent.test()).isEqualTo(rank() == 1);
    COMM_WORLD.barrier();
    if (rank() == 1) {
      COMM_WORLD.recv(new int[1], 1, INT, 0, 0);
    }
    sent.waitFor();
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void sendRecvShiftsLargeMessagesRoundARing() throws MPIException {
    int me = rank();
    int from = previous();
    int[] mine = fill(50_000, i -> i * me);
    int[] got = new int[mine.length];
    Status status =
        COMM_WORLD.sendRecv(mine, mine.length, INT, next(), 1, got, got.length, INT, from, 1);
    assertThat(got).isEqualTo(fill(got.length, i -> i * from));
    assertThat(status.getSource()).isEqualTo(from);
    status = COMM_WORLD.sendRecvReplace(got, got.length, INT, from, 2, next(), 2);
    assertThat(got).isEqualTo(mine);
    assertThat(status.getTag()).isEqualTo(2);
  }

  @MpiTest(ranks = 1)
  void procNullTakesAndGivesNothing() throws MPIException {
    int[] kept = {5};
    COMM_WORLD.sSend(kept, 1, INT, PROC_NULL, 0);
    COMM_WORLD.bSend(kept, 1, INT, PROC_NULL, 0);
    Message message = new Message();
    Status probed = message.mProbe(PROC_NULL, 0, COMM_WORLD);
    assertThat(message.isNoProc()).isTrue();
    for (Status status :
        List.of(
            COMM_WORLD.recv(kept, 1, INT, PROC_NULL, 3),
            COMM_WORLD.iRecv(kept, 1, INT, PROC_NULL, 3).waitStatus(),
            COMM_WORLD.sendRecv(null, 9L, INT, PROC_NULL, 0, kept, 9L, INT, PROC_NULL, 0),
            COMM_WORLD.probe(PROC_NULL, 0),
            probed,
            message.mRecv(kept, 1, INT))) {
      assertThat(List.of(status.getSource(), status.getTag(), status.getCount(INT)))
          .containsExactly(PROC_NULL, ANY_TAG, 0);
    }
    assertThat(kept).containsExactly(5);
  }

  @MpiTest
  void probesDescribeAndMatchedProbesTake() throws MPIException {
    assertThat(COMM_WORLD.iProbe(ANY_SOURCE, 77)).isNull();
    Message first = new Message();
    assertThat(first.imProbe(ANY_SOURCE, 77, COMM_WORLD)).isNull();
    assertThat(first.isNull()).isTrue();
    for (int count = 1; count <= 3; count++) {
      COMM_WORLD.send(new int[] {count, 0, 0}, count, INT, next(), 4);
    }
    assertThat(COMM_WORLD.probe(ANY_SOURCE, ANY_TAG).getSource()).isEqualTo(previous());
    assertThat(COMM_WORLD.iProbe(previous(), 4).getCount(INT)).isEqualTo(1);
    assertThat(first.imProbe(previous(), 4, COMM_WORLD).getCount(INT)).isEqualTo(1);
    Message second = new Message();
    assertThat(second.mProbe(ANY_SOURCE, 4, COMM_WORLD).getCount(INT)).isEqualTo(2);
    IntBuffer got = direct(0, 0, 0);
    COMM_WORLD.recv(got, 3, INT, previous(), 4);
    assertThat(got.get(0)).isEqualTo(3);
    assertThat(second.imRecv(got, 3, INT).waitStatus().getSource()).isEqualTo(previous());
    assertThat(got.get(0)).isEqualTo(2);
    assertThat(first.isNull() || first.isNoProc()).isFalse();
    first.mRecv(got, 3, INT);
    assertThat(got.get(0)).isEqualTo(1);
    assertFails(MPI.ERR_REQUEST, "Message.mRecv", () -> first.mRecv(got, 3, INT));
  }

  @MpiTest
  void anInterruptEndsNoCallAndIsKept() throws Exception {
    int[] got = new int[1];
    Thread.currentThread().interrupt();
    Request receive = COMM_WORLD.iRecv(got, 1, INT, previous(), 0);
    COMM_WORLD.sSend(new int[] {7}, 1, INT, next(), 0);
    receive.waitFor();
    COMM_WORLD.send(got, 1, INT, next(), 1);
    COMM_WORLD.recv(got, 1, INT, previous(), 1);
    COMM_WORLD.allReduce(got, 1, INT, MPI.SUM);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(got).containsExactly(14);
  }
}
