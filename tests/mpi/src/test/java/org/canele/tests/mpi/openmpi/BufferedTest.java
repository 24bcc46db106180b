package org.canele.tests.mpi.openmpi;

import static mpi.MPI.BYTE;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpi.openmpi.Fixtures.assertFails;
import static org.canele.tests.mpi.openmpi.Fixtures.committed;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.next;
import static org.canele.tests.mpi.openmpi.Fixtures.previous;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;

import java.util.Arrays;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import org.canele.kit.Eventually;
import org.canele.kit.mpi.MpiRank;
import org.canele.kit.mpi.MpiTest;
import org.canele.mpi.buffered.SendBuffer;

class BufferedTest {
  private static byte[] roomFor(int messages, int count) throws MPIException {
    return new byte[messages * (COMM_WORLD.packSize(count, INT) + MPI.BSEND_OVERHEAD)];
  }

  private static void assertReceives(int tag, int[] expected) throws MPIException {
    int[] got = new int[expected.length];
    COMM_WORLD.recv(got, got.length, INT, 0, tag);
    assertThat(got).isEqualTo(expected);
  }

  @MpiTest(
      drivers = {"shm", "tcp", "cellsim", "cellsim-reordered", "memory"},
      inProcess = true)
  void theReceiverClearsTheFlagAndOnlyTheNextAllocationUnlinks() throws Exception {
    for (int count : ints(0, 3, 50_000)) {
      if (rank() == 1) {
        COMM_WORLD.probe(0, 1);
        COMM_WORLD.barrier();
        COMM_WORLD.barrier();
        assertReceives(0, fill(count, i -> i));
        COMM_WORLD.barrier();
        assertReceives(1, fill(count, i -> -i));
        assertReceives(2, fill(count, _ -> 2));
        continue;
      }
      MPI.attachBuffer(roomFor(2, count));
      SendBuffer buffer = MpiRank.of(this).session().buffer();
      COMM_WORLD.bSend(fill(count, i -> i), count, INT, 1, 0);
      COMM_WORLD.bSend(fill(count, i -> -i), count, INT, 1, 1);
      // The receiver now knows of both messages, and has fetched neither.
      COMM_WORLD.barrier();
      assertThat(buffer.flags()).containsExactly(true, true);
      assertFails(MPI.ERR_BUFFER, "holds 2 messages", () -> COMM_WORLD.bSend(null, 0, INT, 1, 2));
      COMM_WORLD.barrier();
      // Reading the flags is no call of MPI's, and does not drive the engine.
      Eventually.holds(() -> assertThat(buffer.flags()).containsExactly(false, true));
      COMM_WORLD.bSend(fill(count, _ -> 2), count, INT, 1, 2);
      assertThat(buffer.flags()).containsExactly(true, true);
      COMM_WORLD.barrier();
      MPI.detachBuffer();
    }
  }

  @MpiTest(
      drivers = {"shm", "tcp"},
      inProcess = true)
  void aFullBufferThatIsEmptiedInRandomOrderCostsTheSameForEachMessage() throws Exception {
    long few = flagReadsWhileFull(100);
    assertThat(flagReadsWhileFull(1000)).isLessThanOrEqualTo(20 * few);
  }

  /** Each message is received by its tag, and its place is filled again at once. */
  private long flagReadsWhileFull(int messages) throws MPIException {
    int[] tags = new Random(1).ints(messages, 0, messages).toArray();
    if (rank() == 1) {
      for (int tag :
          IntStream.concat(Arrays.stream(tags), IntStream.range(0, messages)).toArray()) {
        COMM_WORLD.recv(null, 0, INT, 0, messages);
        assertReceives(tag, ints(tag));
        COMM_WORLD.send(null, 0, INT, 0, messages);
      }
      return 0;
    }
    MPI.attachBuffer(roomFor(messages, 1));
    for (int tag = 0; tag < messages; tag++) {
      COMM_WORLD.bSend(ints(tag), 1, INT, 1, tag);
    }
    for (int i = 0; i < 2 * messages; i++) {
      COMM_WORLD.sendRecv(null, 0, INT, 1, messages, null, 0, INT, 1, messages);
      if (i < messages) {
        COMM_WORLD.bSend(ints(tags[i]), 1, INT, 1, tags[i]);
      }
    }
    long reads = MpiRank.of(this).session().buffer().flagReads;
    MPI.detachBuffer();
    return reads;
  }

  @MpiTest(drivers = "memory", inProcess = true)
  void theArrayMayChangeAtOnceThoughTheTrackIsStalled() throws Exception {
    int[] array = fill(50_000, i -> i);
    if (rank() == 1) {
      assertReceives(0, array);
      return;
    }
    MPI.attachBuffer(roomFor(1, array.length));
    MpiRank.of(this).network().stall();
    COMM_WORLD.bSend(array, array.length, INT, 1, 0);
    Arrays.fill(array, -1);
    MpiRank.of(this).network().resume();
    MPI.detachBuffer();
  }

  @MpiTest(
      drivers = {"shm", "tcp", "cellsim"},
      fresh = true)
  void finalizeWaitsForAReceiverThatComesASecondLater() throws Exception {
    MPI.Init(null);
    int[] array = fill(50_000, i -> i);
    if (rank() == 0) {
      MPI.attachBuffer(roomFor(1, array.length));
      COMM_WORLD.bSend(array, array.length, INT, 1, 0);
    } else {
      Thread.sleep(1000);
      assertReceives(0, array);
    }
    MPI.Finalize();
  }

  @MpiTest
  void detachWaitsForDeliveryAndReturnsTheArray() throws Exception {
    if (rank() == 1) {
      COMM_WORLD.probe(0, 0);
      Thread.sleep(50);
      assertThat(COMM_WORLD.iProbe(0, 1)).isNull();
      assertReceives(0, ints(7));
      assertReceives(1, ints());
      return;
    }
    byte[] attached = roomFor(1, 1);
    MPI.attachBuffer(attached);
    assertFails(MPI.ERR_BUFFER, "attached already", () -> MPI.attachBuffer(attached));
    COMM_WORLD.bSend(ints(7), 1, INT, 1, 0);
    assertThat(MPI.detachBuffer()).isSameAs(attached);
    COMM_WORLD.send(null, 0, INT, 1, 1);
    assertFails(MPI.ERR_BUFFER, "there is none", () -> COMM_WORLD.bSend(ints(7), 1, INT, 1, 0));
  }

  @MpiTest(drivers = {"shm", "tcp", "cellsim", "cellsim-reordered"})
  void packedSizeAndOverheadAreEnoughAgainAndAgain() throws Exception {
    Datatype odd = committed(Datatype.createVector(5, 1, 2, INT));
    MPI.attachBuffer(roomFor(1, 5));
    assertFails(
        MPI.ERR_BUFFER,
        "no room for 21 more",
        () -> COMM_WORLD.bSend(new byte[21], 21, BYTE, 0, 0));
    for (int round = 0; round < 300; round++) {
      int first = round;
      if (rank() == 0) {
        COMM_WORLD.bSend(fill(9, i -> first + i), 1, odd, 1, 0);
        COMM_WORLD.recv(null, 0, INT, 1, 0);
      } else {
        assertReceives(0, fill(5, i -> first + 2 * i));
        COMM_WORLD.send(null, 0, INT, 0, 0);
      }
    }
    MPI.detachBuffer();
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void aThousandMessagesWaitAtOnce() throws Exception {
    MPI.attachBuffer(roomFor(1000, 1));
    for (int tag = 0; tag < 1000; tag++) {
      COMM_WORLD.bSend(ints(tag + rank()), 1, INT, next(), tag);
    }
    COMM_WORLD.barrier();
    int[] got = new int[1000];
    for (int tag = got.length - 1; tag >= 0; tag--) {
      COMM_WORLD.recv(MPI.slice(got, tag), 1, INT, previous(), tag);
    }
    int from = previous();
    assertThat(got).isEqualTo(fill(1000, tag -> tag + from));
    MPI.detachBuffer();
  }
}
