package org.canele.tests.mpi.openmpi;

import static mpi.MPI.ANY_TAG;
import static mpi.MPI.COMM_SELF;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpi.openmpi.Fixtures.assertFails;
import static org.canele.tests.mpi.openmpi.Fixtures.blank;
import static org.canele.tests.mpi.openmpi.Fixtures.direct;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.next;
import static org.canele.tests.mpi.openmpi.Fixtures.previous;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;
import static org.canele.tests.mpi.openmpi.Fixtures.values;

import java.nio.IntBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Prequest;
import mpi.Request;
import mpi.Status;
import org.canele.kit.Eventually;
import org.canele.kit.mpi.MpiTest;

class RequestTest {
  private final IntBuffer got = direct(blank(3));

  /** Returns receives from this rank of the tags 0 to 2, and then a null request. */
  private Request[] receives() throws MPIException {
    Request[] requests = {null, null, null, MPI.REQUEST_NULL};
    for (int tag = 0; tag < 3; tag++) {
      requests[tag] = COMM_SELF.iRecv(MPI.slice(got, tag), 1, INT, 0, tag);
    }
    return requests;
  }

  private static void deliver(int... tags) throws MPIException {
    for (int tag : tags) {
      COMM_SELF.sSend(ints(10 + tag), 1, INT, 0, tag);
    }
  }

  private static int[] tags(Status... statuses) {
    return Arrays.stream(statuses).mapToInt(Status::getTag).toArray();
  }

  @MpiTest(ranks = 1)
  void oneRequestIsNullOnceItIsSeenToEnd() throws Exception {
    Request[] requests = receives();
    assertThat(requests[0].test()).isFalse();
    assertThat(requests[0].testStatus()).isNull();
    assertThat(requests[0].getStatus()).isNull();
    deliver(0, 1, 2);
    assertThat(tags(requests[1].getStatus())).containsExactly(1);
    assertThat(requests[1].isNull()).isFalse();
    assertThat(tags(requests[0].waitStatus(), requests[1].testStatus(), requests[1].waitStatus()))
        .containsExactly(0, 1, ANY_TAG);
    assertThat(requests[2].test()).isTrue();
    assertThat(requests).allMatch(Request::isNull);
    requests[2].free();
    assertThat(values(got)).containsExactly(10, 11, 12);
  }

  @MpiTest(ranks = 1)
  void anyFindsOneThatHasEnded() throws Exception {
    Request[] requests = receives();
    assertThat(Request.testAny(requests)).isEqualTo(UNDEFINED);
    assertThat(Request.testAnyStatus(requests)).isNull();
    deliver(2);
    assertThat(Request.waitAny(requests)).isEqualTo(2);
    deliver(1);
    assertThat(Request.testAny(requests)).isEqualTo(1);
    deliver(0);
    assertThat(tags(Request.waitAnyStatus(requests))).containsExactly(0);
    assertThat(ints(Request.waitAny(requests), Request.testAnyStatus(requests).getIndex()))
        .containsOnly(UNDEFINED);
  }

  @MpiTest(ranks = 1)
  void someFindsAllThatHaveEnded() throws Exception {
    Request[] requests = receives();
    assertThat(Request.testSome(requests)).isEmpty();
    deliver(2, 0);
    assertThat(Request.waitSome(requests)).containsExactly(0, 2);
    deliver(1);
    assertThat(tags(Request.testSomeStatus(requests))).containsExactly(1);
    assertThat(Request.waitSomeStatus(requests)).isNull();
    assertThat(Request.testSome(requests)).isNull();
  }

  @MpiTest(ranks = 1)
  void allChangesNothingUntilAllHaveEnded() throws Exception {
    Request[] requests = receives();
    deliver(0, 1);
    assertThat(Request.testAll(requests)).isFalse();
    assertThat(Request.testAllStatus(requests)).isNull();
    deliver(2);
    assertThat(tags(Request.waitAllStatus(requests))).containsExactly(0, 1, 2, ANY_TAG);
    assertThat(Request.testAll(requests)).isTrue();
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void persistentRequestsOfEveryModeSendWhatTheBufferHoldsAtEachStart() throws Exception {
    IntBuffer sent = direct(0);
    IntBuffer received = direct(blank(4));
    MPI.attachBuffer(new byte[3 * (4 + MPI.BSEND_OVERHEAD)]);
    Prequest[] requests = {
      null,
      null,
      null,
      null,
      COMM_WORLD.sendInit(sent, 1, INT, next(), 0),
      COMM_WORLD.bSendInit(sent, 1, INT, next(), 1),
      COMM_WORLD.sSendInit(sent, 1, INT, next(), 2),
      COMM_WORLD.rSendInit(sent, 1, INT, next(), 3)
    };
    for (int tag = 0; tag < 4; tag++) {
      requests[tag] = COMM_WORLD.recvInit(MPI.slice(received, tag), 1, INT, previous(), tag);
    }
    for (int round = 0; round < 3; round++) {
      sent.put(0, 100 * round + rank());
      Prequest.startAll(requests);
      Request.waitAll(requests);
      assertThat(values(received)).containsOnly(100 * round + previous());
    }
    assertThat(requests).noneMatch(Request::isNull);
    requests[0].free();
    assertFails(MPI.ERR_REQUEST, "has been freed", requests[0]::start);
    MPI.detachBuffer();
  }

  @MpiTest
  void aCancelledReceiveSaysSoAndTakesNoMessage() throws Exception {
    Request receive = COMM_WORLD.iRecv(got, 1, INT, previous(), 0);
    receive.cancel();
    assertThat(receive.waitStatus().isCancelled()).isTrue();
    COMM_WORLD.barrier();
    int[] later = blank(1);
    Status status = COMM_WORLD.sendRecv(ints(5), 1, INT, next(), 0, later, 1, INT, previous(), 0);
    assertThat(status.isCancelled()).isFalse();
    assertThat(ints(got.get(0), later[0])).containsExactly(-1, 5);
  }

  @MpiTest
  void aCancelledSendIsNeverReceivedAndAMatchedOneCannotBeCancelled() throws Exception {
    Request unmatched = COMM_WORLD.isSend(ints(1), 1, INT, next(), 0);
    unmatched.cancel();
    assertThat(unmatched.waitStatus().isCancelled()).isTrue();
    COMM_WORLD.barrier();
    Request matched = COMM_WORLD.isSend(ints(2), 1, INT, next(), 0);
    COMM_WORLD.recv(got, 1, INT, previous(), 0);
    COMM_WORLD.barrier();
    matched.cancel();
    assertThat(matched.waitStatus().isCancelled()).isFalse();
    assertThat(got.get(0)).isEqualTo(2);
  }

  @MpiTest
  void aFreedRequestStillCompletes() throws Exception {
    COMM_WORLD.iRecv(got, 1, INT, previous(), 0).free();
    COMM_WORLD.isSend(ints(8), 1, INT, next(), 0).free();
    COMM_WORLD.sendRecvReplace(null, 0, INT, next(), 1, previous(), 1);
    Eventually.holds(() -> assertThat(got.get(0)).isEqualTo(8));
  }

  @MpiTest
  void threadsSendReceiveAndReduceAtOnce() throws Exception {
    List<Future<Integer>> sums = new ArrayList<>();
    try (ExecutorService threads = Executors.newCachedThreadPool();
        ExecutorService virtual = Executors.newVirtualThreadPerTaskExecutor()) {
      for (int i = 0; i < 6; i++) {
        int tag = i;
        Intracomm own = COMM_WORLD.dup();
        sums.add(
            (i % 2 == 0 ? threads : virtual)
                .submit(
                    () -> {
                      assertThat(MPI.isThreadMain()).isFalse();
                      int sum = 0;
                      for (int round = 0; round < 100; round++) {
                        int[] value = {tag + round};
                        COMM_WORLD.sendRecvReplace(value, 1, INT, next(), tag, previous(), tag);
                        own.allReduce(value, 1, INT, SUM);
                        sum += value[0] - 2 * tag;
                      }
                      return sum;
                    }));
      }
    }
    assertThat(sums).extracting(Future::get).containsOnly(9900);
  }
}
