package org.canele.tests.mpi.openmpi;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static mpi.MPI.BYTE;
import static mpi.MPI.COMM_SELF;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INFO_NULL;
import static mpi.MPI.INT;
import static mpi.MPI.LONG;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpi.openmpi.Fixtures.assertFails;
import static org.canele.tests.mpi.openmpi.Fixtures.committed;
import static org.canele.tests.mpi.openmpi.Fixtures.direct;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.freshPath;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.next;
import static org.canele.tests.mpi.openmpi.Fixtures.previous;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;
import static org.canele.tests.mpi.openmpi.Fixtures.returning;
import static org.canele.tests.mpi.openmpi.Fixtures.values;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.management.BufferPoolMXBean;
import java.lang.management.ManagementFactory;
import java.lang.ref.WeakReference;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.nio.channels.FileChannel;
import java.nio.file.StandardOpenOption;
import java.util.ArrayList;
import java.util.List;
import mpi.Datatype;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import mpi.Win;
import org.canele.core.engine.EngineStatus;
import org.canele.kit.CheckingData;
import org.canele.kit.Eventually;
import org.canele.kit.Payload;
import org.canele.kit.mpi.MpiRank;
import org.canele.kit.mpi.MpiTest;

class MemoryTest {
  @MpiTest(ranks = 1)
  void slicesCountElementsFromTheStartWhateverThePosition() throws Exception {
    assertSlices(
        BYTE, MPI.slice(new byte[] {0, 1, 2}, 1), MPI.slice(MPI.newByteBuffer(3).position(3), 1));
    assertSlices(
        MPI.CHAR,
        MPI.slice(new char[] {0, 1, 2}, 1),
        MPI.slice(MPI.newCharBuffer(3).position(3), 1));
    assertSlices(
        MPI.SHORT,
        MPI.slice(new short[] {0, 1, 2}, 1),
        MPI.slice(MPI.newShortBuffer(3).position(3), 1));
    assertSlices(
        INT, MPI.slice(new int[] {0, 1, 2}, 1), MPI.slice(MPI.newIntBuffer(3).position(3), 1));
    assertSlices(
        LONG, MPI.slice(new long[] {0, 1, 2}, 1), MPI.slice(MPI.newLongBuffer(3).position(3), 1));
    assertSlices(
        MPI.FLOAT,
        MPI.slice(new float[] {0, 1, 2}, 1),
        MPI.slice(MPI.newFloatBuffer(3).position(3), 1));
    assertSlices(
        DOUBLE,
        MPI.slice(new double[] {0, 1, 2}, 1),
        MPI.slice(MPI.newDoubleBuffer(3).position(3), 1));
  }

  private static void assertSlices(Datatype type, Buffer heap, Buffer direct) throws MPIException {
    assertThat(direct).isNotEqualTo(heap);
    Request receive = COMM_SELF.iRecv(direct, 2, type, 0, 0);
    COMM_SELF.iSend(heap, 2, type, 0, 0).waitFor();
    receive.waitFor();
    assertThat(direct).isEqualTo(heap).matches(Buffer::isDirect);
  }

  @MpiTest
  void aBuffersPositionAndLimitAreIgnoredAndLeftAlone() throws Exception {
    ByteBuffer sent =
        ByteBuffer.allocateDirect(8)
            .put(0, new byte[] {0, 0, 0, 1, 0, 0, 0, 2})
            .limit(5)
            .position(3);
    IntBuffer got = direct(0, 0).limit(1);
    COMM_WORLD.send(sent, 2, INT, next(), 0);
    COMM_WORLD.recv(got, 2, INT, previous(), 0);
    assertThat(values(got)).containsExactly(1, 2);
    assertThat(ints(sent.position(), sent.limit(), got.position(), got.limit()))
        .containsExactly(3, 5, 0, 1);
  }

  @MpiTest(drivers = "shm", inProcess = true)
  void aMessageHasACountThatNoIntHolds() throws Exception {
    Payload payload = new Payload(1, (1L << 31) + 8);
    if (rank() == 0) {
      COMM_WORLD.send(payload, payload.size(), BYTE, 1, 0);
      return;
    }
    CheckingData room = new CheckingData(payload);
    Status status = COMM_WORLD.recv(room, payload.size(), BYTE, 0, 0);
    room.assertComplete();
    assertThat(status.getElementsX(BYTE).getCount()).isEqualTo(payload.size());
  }

  @MpiTest(ranks = 1)
  void aSegmentIsReachedPastFourGibibytes() throws Exception {
    long size = 5L << 30;
    // A sparse file, of which only the pages that are touched take memory.
    try (Arena arena = Arena.ofConfined();
        FileChannel file =
            FileChannel.open(
                freshPath(),
                StandardOpenOption.CREATE_NEW,
                StandardOpenOption.READ,
                StandardOpenOption.WRITE,
                StandardOpenOption.DELETE_ON_CLOSE)) {
      MemorySegment memory = file.map(FileChannel.MapMode.READ_WRITE, 0, size, arena);
      COMM_SELF.send(ints(7), 1, INT, 0, 0);
      COMM_SELF.recv(memory, size, BYTE, 0, 0);
      COMM_SELF.sendRecv(
          ints(8, 9),
          2,
          INT,
          0,
          0,
          memory.asSlice(4),
          1,
          committed(Datatype.createVector(2, 1, 1 << 30, INT)),
          0,
          0);
      assertThat(
              ints(
                  memory.get(JAVA_INT, 0),
                  memory.get(JAVA_INT, 4),
                  memory.get(JAVA_INT, 4 + (4L << 30))))
          .containsExactly(7, 8, 9);
    }
  }

  @MpiTest
  void confinedMemoryServesBlockingCallsOnly() throws Exception {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment memory = arena.allocateFrom(JAVA_INT, 1, 2);
      COMM_WORLD.allReduce(memory, 2L, INT, SUM);
      assertThat(memory.toArray(JAVA_INT)).containsExactly(2, 4);
      assertFails(MPI.ERR_BUFFER, "Arena.ofShared", () -> COMM_WORLD.iSend(memory, 2, INT, 0, 0));
      assertFails(MPI.ERR_BUFFER, "Arena.ofShared", () -> COMM_WORLD.iBcast(memory, 2, INT, 0));
    }
  }

  @MpiTest(drivers = "shm")
  void aRequestKeepsItsBufferAlive() throws Exception {
    int[] expected = fill(100_000, i -> i);
    COMM_WORLD.iSend(direct(expected), expected.length, INT, next(), 0).free();
    System.gc();
    // Memory that had been freed would be taken, and zeroed, here.
    MPI.newIntBuffer(expected.length);
    COMM_WORLD.barrier();
    int[] got = new int[expected.length];
    COMM_WORLD.recv(got, got.length, INT, previous(), 0);
    assertThat(got).isEqualTo(expected);
  }

  @MpiTest
  void anArenaClosedUnderARequestIsAnError() throws Exception {
    Intracomm comm = returning(COMM_WORLD.dup());
    Request receive;
    try (Arena arena = Arena.ofShared()) {
      receive = comm.iRecv(arena.allocate(4), 1, INT, previous(), 0);
    }
    comm.barrier();
    comm.send(ints(1), 1, INT, next(), 0);
    assertFails(MPI.ERR_BUFFER, "Request.waitFor", receive::waitFor);
  }

  @MpiTest(drivers = "shm", fresh = true)
  void manyCommunicatorsWindowsAndBuffersLeaveNothingBehind() throws Exception {
    MPI.Init(null);
    cycle();
    long before = nativeBytes();
    List<WeakReference<Object>> handles = new ArrayList<>();
    for (int i = 0; i < 100; i++) {
      cycle().forEach(each -> handles.add(new WeakReference<>(each)));
    }
    Eventually.holds(
        () -> {
          // A leak would be 100 times the 256 KiB of each buffer or window.
          assertThat(nativeBytes()).isLessThan(before + (8 << 20));
          assertThat(handles).allMatch(handle -> handle.refersTo(null));
          // A faster rank may have sent the empty message of its Finalize's barrier.
          assertThat(MpiRank.of(this).engine().status().waiting())
              .hasSizeLessThan(COMM_WORLD.getSize())
              .allMatch(each -> each.kind() == EngineStatus.Kind.UNEXPECTED && each.size() == 0);
        });
    MPI.Finalize();
  }

  private static List<Object> cycle() throws MPIException {
    byte[] attached = new byte[256 << 10];
    int[] got = new int[1];
    Intracomm comm = COMM_WORLD.dup();
    MPI.attachBuffer(attached);
    Request send = comm.ibSend(got, 1, INT, next(), 0);
    comm.iRecv(got, 1, INT, previous(), 0).waitFor();
    MPI.detachBuffer();
    new Win(attached.length, 1, INFO_NULL, comm, null, Win.FLAVOR_SHARED).free();
    comm.free();
    return List.of(attached, got, comm, send);
  }

  private static long nativeBytes() {
    System.gc();
    return ManagementFactory.getPlatformMXBeans(BufferPoolMXBean.class).stream()
        .mapToLong(BufferPoolMXBean::getMemoryUsed)
        .sum();
  }
}
