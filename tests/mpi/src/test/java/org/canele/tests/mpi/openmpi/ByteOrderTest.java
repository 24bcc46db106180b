package org.canele.tests.mpi.openmpi;

import static mpi.MPI.BYTE;
import static mpi.MPI.COMM_SELF;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpi.openmpi.Fixtures.assertFails;
import static org.canele.tests.mpi.openmpi.Fixtures.committed;
import static org.canele.tests.mpi.openmpi.Fixtures.direct;
import static org.canele.tests.mpi.openmpi.Fixtures.freshPath;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.next;
import static org.canele.tests.mpi.openmpi.Fixtures.previous;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;

import java.io.InputStream;
import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleInt;
import mpi.File;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Win;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.canele.kit.mpi.MpiTest;
import org.canele.tests.mpi.openmpi.BufferKind.Doubles;

class ByteOrderTest {
  private static final double[] VALUES = {1.1, -2.2};
  private static final String REMEDY = "order(ByteOrder.nativeOrder())";

  private interface Move {
    void run(Object from, Object to) throws Exception;
  }

  private static void assertSurvives(double[] values, Move move) throws Exception {
    for (BufferKind from : BufferKind.values()) {
      for (BufferKind to : BufferKind.values()) {
        Doubles source = from.of(values);
        Doubles target = to.zeros(values.length);
        move.run(source.memory(), target.memory());
        assertThat(target.values()).as("from %s to %s", from, to).isEqualTo(values);
        assertThat(source.values()).as("what was sent").isEqualTo(values);
      }
    }
  }

  @MpiTest
  void valuesSurviveMessagesBetweenAnyKindsOfMemory() throws Exception {
    assertSurvives(
        VALUES,
        (from, to) ->
            COMM_WORLD.sendRecv(from, 2, DOUBLE, next(), 0, to, 2, DOUBLE, previous(), 0));
    double[] many = IntStream.range(0, 20_000).mapToDouble(i -> i / 7.0).toArray();
    Datatype all = committed(Datatype.createContiguous(many.length, DOUBLE));
    assertSurvives(
        many,
        (from, to) -> {
          Request receive = COMM_WORLD.iRecv(to, 1L, all, previous(), 0);
          COMM_WORLD.send(from, many.length, DOUBLE, next(), 0);
          receive.waitFor();
        });
  }

  @MpiTest
  void valuesSurviveCollectives() throws Exception {
    assertSurvives(
        new double[] {1.1, 1.1}, (from, to) -> COMM_WORLD.allToAll(from, 1, DOUBLE, to, 1, DOUBLE));
    int[] ones = {1, 1};
    Datatype[] types = {DOUBLE, DOUBLE};
    assertSurvives(
        new double[] {1.1, 1.1},
        (from, to) ->
            COMM_WORLD.allToAllw(
                asBuffer(from), ones, ints(0, 8), types, asBuffer(to), ones, ints(0, 8), types));
  }

  private static Buffer asBuffer(Object memory) {
    return switch (memory) {
      case double[] array -> DoubleBuffer.wrap(array);
      case MemorySegment segment -> segment.asByteBuffer().order(ByteOrder.nativeOrder());
      default -> (Buffer) memory;
    };
  }

  @MpiTest(ranks = 1)
  void valuesSurvivePacking() throws Exception {
    byte[] packed = new byte[17];
    assertSurvives(
        VALUES,
        (from, to) -> {
          COMM_SELF.pack(from, 2, DOUBLE, packed, 1);
          COMM_SELF.unpack(packed, 1, to, 2, DOUBLE);
        });
  }

  @MpiTest(ranks = 1)
  void aTypeMayReachBeforeASliceOfEitherOrder() throws Exception {
    Datatype backwards = committed(Datatype.createVector(2, 1, -1, DOUBLE));
    ByteBuffer bytes = ByteBuffer.allocateDirect(16).putDouble(0, -2.2).putDouble(8, 1.1);
    for (Object last : List.of(MPI.slice(bytes, 8), MPI.slice(bytes.asDoubleBuffer(), 1))) {
      double[] got = new double[2];
      COMM_SELF.sendRecv(last, 1, backwards, 0, 0, got, 2, DOUBLE, 0, 0);
      assertThat(got).isEqualTo(VALUES);
    }
  }

  /** An item has 15 bytes, so that packets and staging cut words in two. */
  @MpiTest(drivers = {"shm", "tcp"})
  void eachWordOfAMixedTypeIsTurnedRound() throws Exception {
    int count = 30_000;
    Datatype mixed =
        committed(
            Datatype.createStruct(
                ints(1, 1, 1, 1), ints(0, 2, 4, 8), new Datatype[] {BYTE, MPI.SHORT, INT, DOUBLE}));
    ByteBuffer big = mixed(count, ByteOrder.BIG_ENDIAN);
    ByteBuffer little = mixed(count, ByteOrder.LITTLE_ENDIAN);
    ByteBuffer sent = rank() == 0 ? big : little;
    for (ByteBuffer expected : List.of(big, little)) {
      ByteBuffer got = ByteBuffer.allocate(16 * count).order(expected.order());
      COMM_WORLD.sendRecv(sent, count, mixed, next(), 0, got, count, mixed, previous(), 0);
      assertThat(got.mismatch(expected)).isEqualTo(-1);
    }
  }

  private static ByteBuffer mixed(int count, ByteOrder order) {
    ByteBuffer items = ByteBuffer.allocate(16 * count).order(order);
    for (int i = 0; i < count; i++) {
      items.putShort(16 * i + 2, (short) i).putInt(16 * i + 4, -i).putDouble(16 * i + 8, i / 7.0);
      items.put(16 * i, (byte) i);
    }
    return items;
  }

  @MpiTest(ranks = 1)
  void pairsSurviveBetweenTypedBuffersOfAnyOrder() throws Exception {
    List<Supplier<IntBuffer>> kinds =
        List.of(
            () -> IntBuffer.allocate(2),
            () -> MPI.newIntBuffer(2),
            () -> ByteBuffer.allocate(8).asIntBuffer(),
            () -> ByteBuffer.allocateDirect(8).asIntBuffer());
    for (Supplier<IntBuffer> from : kinds) {
      for (Supplier<IntBuffer> to : kinds) {
        IntBuffer sent = from.get().put(0, 256).put(1, 7);
        IntBuffer got = to.get();
        COMM_SELF.sendRecv(sent, 1, MPI.INT2, 0, 0, got, 1, MPI.INT2, 0, 0);
        assertThat(got).isEqualTo(sent);
        Comm.reduceLocal(sent, got.put(0, 1).put(1, 9), 1, MPI.INT2, MPI.MAXLOC);
        assertThat(got).isEqualTo(sent);
      }
    }
  }

  @MpiTest(ranks = 1)
  void recordsAreInNativeOrderInAnyBuffer() throws Exception {
    ByteBuffer sent = ByteBuffer.allocateDirect(16);
    ByteBuffer got = ByteBuffer.allocateDirect(16);
    MPI.doubleInt.<DoubleInt.Data>getData(sent).putValue(1.1);
    COMM_SELF.sendRecv(sent, 1, MPI.DOUBLE_INT, 0, 0, got, 1, MPI.DOUBLE_INT, 0, 0);
    assertThat(MPI.doubleInt.<DoubleInt.Data>getData(got).getValue()).isEqualTo(1.1);
  }

  @MpiTest
  void aReductionIsRightOrIsRefusedWithTheRemedy() throws Exception {
    for (BufferKind kind : BufferKind.values()) {
      Doubles doubles = kind.of(VALUES);
      if (kind.isRefusedByReductions()) {
        assertReductionsRefuse(doubles.memory(), new double[2]);
        assertReductionsRefuse(new double[2], doubles.memory());
        COMM_WORLD.allReduce(doubles.memory(), 16, BYTE, MPI.BOR);
        assertThat(doubles.values()).isEqualTo(VALUES);
      } else {
        COMM_WORLD.allReduce(doubles.memory(), 2, DOUBLE, SUM);
        assertThat(doubles.values()).as("%s", kind).containsExactly(2.2, -4.4);
      }
    }
  }

  private static void assertReductionsRefuse(Object in, Object out) throws MPIException {
    int self = rank();
    for (ThrowingCallable call :
        List.<ThrowingCallable>of(
            () -> COMM_WORLD.reduce(in, out, 2, DOUBLE, SUM, self),
            () -> COMM_WORLD.allReduce(in, out, 2, DOUBLE, SUM),
            () -> COMM_WORLD.iAllReduce(in, out, 1L, MPI.DOUBLE_INT, MPI.MINLOC),
            () -> COMM_WORLD.scan(in, out, 2, DOUBLE, SUM),
            () -> COMM_WORLD.exScan(in, out, 2, DOUBLE, SUM),
            () -> COMM_WORLD.reduceScatterBlock(in, out, 1, DOUBLE, SUM),
            () -> COMM_WORLD.reduceScatter(in, out, ints(1, 1), DOUBLE, SUM),
            () -> Comm.reduceLocal(in, out, 2, DOUBLE, SUM))) {
      assertFails(MPI.ERR_BUFFER, REMEDY, call);
    }
  }

  private static Win windowOn(Buffer memory, boolean dynamic) throws MPIException {
    Win window =
        dynamic
            ? new Win(MPI.INFO_NULL, COMM_WORLD)
            : new Win(memory, memory.capacity(), 1, MPI.INFO_NULL, COMM_WORLD);
    if (dynamic) {
      window.attach(memory, memory.capacity());
    }
    window.setErrhandler(MPI.ERRORS_RETURN);
    window.fence(0);
    return window;
  }

  @MpiTest
  void valuesSurvivePutsAndGets() throws Exception {
    for (boolean dynamic : new boolean[] {false, true}) {
      for (BufferKind kind : BufferKind.values()) {
        Doubles exposed = kind.zeros(2);
        Win window = windowOn(asBuffer(exposed.memory()), dynamic);
        for (BufferKind origin : BufferKind.values()) {
          double[] values = {1.1, origin.ordinal()};
          Doubles back = origin.zeros(2);
          window.put(asBuffer(origin.of(values).memory()), 2, DOUBLE, next(), 0, 2, DOUBLE);
          window.fence(0);
          assertThat(exposed.values()).as("from %s to %s", origin, kind).isEqualTo(values);
          window.get(asBuffer(back.memory()), 2, DOUBLE, next(), 0, 2, DOUBLE);
          window.fence(0);
          assertThat(back.values()).as("from %s to %s", kind, origin).isEqualTo(values);
        }
        window.free();
      }
    }
  }

  @MpiTest
  void aWindowSwapsInEitherOrderAndAccumulatesOnlyInNativeOrder() throws Exception {
    for (boolean dynamic : new boolean[] {false, true}) {
      ByteBuffer big = ByteBuffer.allocateDirect(4).putInt(0, 5);
      Win window = windowOn(big, dynamic);
      IntBuffer old = direct(0);
      assertFails(
          MPI.ERR_BUFFER,
          "'s memory in the window is a ByteBuffer",
          () -> window.accumulate(direct(1), 1, INT, next(), 0, 1, INT, SUM));
      assertFails(
          MPI.ERR_BUFFER,
          "originbuf is a ByteBuffer",
          () -> window.accumulate(ByteBuffer.allocate(4), 1, INT, next(), 0, 1, INT, SUM));
      window.compareAndSwap(direct(7), direct(5), old, INT, next(), 0);
      window.free();
      assertThat(ints(old.get(0), big.getInt(0))).containsExactly(5, 7);
    }
  }

  /** Release 4ab35da wrote the fixtures: the two values from each kind of memory, in order. */
  @MpiTest(ranks = 1)
  void filesKeepTheBytesThatTheFirstReleaseGaveThem() throws Exception {
    for (String representation : List.of("native", "external32")) {
      byte[] released;
      try (InputStream in = getClass().getResourceAsStream("/files/" + representation + ".bin")) {
        released = in.readAllBytes();
      }
      File old = open(Files.write(freshPath(), released), representation);
      Path path = freshPath();
      File fresh = open(path, representation);
      for (BufferKind kind : BufferKind.values()) {
        Doubles read = kind.zeros(2);
        old.read(read.memory(), 2, DOUBLE);
        assertThat(read.values()).as("%s in %s", kind, representation).isEqualTo(VALUES);
        fresh.write(read.memory(), 2, DOUBLE);
      }
      assertThat(path).hasBinaryContent(released);
      old.close();
      fresh.close();
    }
  }

  private static File open(Path path, String representation) throws MPIException {
    int modes = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;
    File file = new File(COMM_SELF, path.toString(), modes);
    file.setView(0, DOUBLE, DOUBLE, representation);
    return file;
  }
}
