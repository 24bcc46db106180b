package org.canele.tests.mpi.openmpi;

import static mpi.MPI.BYTE;
import static mpi.MPI.COMM_SELF;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.canele.tests.mpi.openmpi.Fixtures.assertFails;
import static org.canele.tests.mpi.openmpi.Fixtures.blank;
import static org.canele.tests.mpi.openmpi.Fixtures.committed;
import static org.canele.tests.mpi.openmpi.Fixtures.direct;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.freshPath;
import static org.canele.tests.mpi.openmpi.Fixtures.info;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;
import static org.canele.tests.mpi.openmpi.Fixtures.size;
import static org.canele.tests.mpi.openmpi.Fixtures.values;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.IntBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import mpi.Datatype;
import mpi.File;
import mpi.FileView;
import mpi.MPI;
import mpi.MPIException;
import mpi.Status;
import org.canele.kit.mpi.MpiTest;
import org.junit.jupiter.api.BeforeEach;

class FileTest {
  private static final int SCRATCH = MPI.MODE_CREATE | MPI.MODE_RDWR | MPI.MODE_DELETE_ON_CLOSE;

  private int me;
  private int n;
  private Path path;

  /** One form of a read or write of two ints. */
  private interface Form {
    Status on(File file, IntBuffer buffer) throws MPIException;
  }

  @BeforeEach
  void setUp() throws MPIException {
    me = rank();
    n = size();
    path = freshPath();
  }

  private File open(int modes) throws MPIException {
    return new File(COMM_WORLD, path.toString(), modes);
  }

  /** Returns the file as the JDK reads it, between two barriers. */
  private int[] contents() throws Exception {
    COMM_WORLD.barrier();
    IntBuffer all =
        ByteBuffer.wrap(Files.readAllBytes(path)).order(ByteOrder.LITTLE_ENDIAN).asIntBuffer();
    COMM_WORLD.barrier();
    return values(all);
  }

  /** Returns a file in which each rank sees one int of every {@code n}. */
  private File interleaved() throws MPIException {
    File file = open(SCRATCH);
    file.setView(4L * me, INT, committed(Datatype.createResized(INT, 0, 4 * n)), "native");
    return file;
  }

  /** Writes two ints by each form in turn, which must interleave the ranks, and reads them back. */
  private void assertInterleaves(List<Form> writes, List<Form> reads) throws Exception {
    File file = interleaved();
    for (int i = 0; i < writes.size(); i++) {
      assertThat(writes.get(i).on(file, direct(2 * i * n + me, (2 * i + 1) * n + me)).getCount(INT))
          .isEqualTo(2);
    }
    assertThat(contents()).isEqualTo(fill(2 * n * writes.size(), i -> i));
    file.seek(0, MPI.SEEK_SET);
    for (int i = 0; i < reads.size(); i++) {
      IntBuffer got = direct(blank(2));
      assertThat(reads.get(i).on(file, got).getCount(INT)).isEqualTo(2);
      assertThat(values(got)).containsExactly(2 * i * n + me, (2 * i + 1) * n + me);
    }
    file.close();
    assertThat(path).doesNotExist();
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void everyFormAtAnOffset() throws Exception {
    assertInterleaves(
        List.of(
            (f, b) -> f.writeAt(0, b, 2, INT),
            (f, b) -> f.writeAtAll(2, b, 2, INT),
            (f, b) -> f.iWriteAt(4, b, 2, INT).waitStatus(),
            (f, b) -> f.iWriteAtAll(6, b, 2, INT).waitStatus(),
            (f, b) -> {
              f.writeAtAllBegin(8, b, 2, INT);
              return f.writeAtAllEnd(b);
            }),
        List.of(
            (f, b) -> f.readAt(0, b, 2, INT),
            (f, b) -> f.readAtAll(2, b, 2, INT),
            (f, b) -> f.iReadAt(4, b, 2, INT).waitStatus(),
            (f, b) -> f.iReadAtAll(6, b, 2, INT).waitStatus(),
            (f, b) -> {
              f.readAtAllBegin(8, b, 2, INT);
              return f.readAtAllEnd(b);
            }));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void everyFormAtARanksOwnPointer() throws Exception {
    assertInterleaves(
        List.of(
            (f, b) -> f.write(b, 2, INT),
            (f, b) -> f.writeAll(b, 2, INT),
            (f, b) -> f.iWrite(b, 2, INT).waitStatus(),
            (f, b) -> f.iWriteAll(b, 2, INT).waitStatus(),
            (f, b) -> {
              f.writeAllBegin(b, 2, INT);
              return f.writeAllEnd(b);
            }),
        List.of(
            (f, b) -> f.read(b, 2, INT),
            (f, b) -> f.readAll(b, 2, INT),
            (f, b) -> f.iRead(b, 2, INT).waitStatus(),
            (f, b) -> f.iReadAll(b, 2, INT).waitStatus(),
            (f, b) -> {
              f.readAllBegin(b, 2, INT);
              return f.readAllEnd(b);
            }));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void orderedFormsGoByRank() throws Exception {
    File file = open(SCRATCH);
    file.setView(0, INT, INT, "native");
    int total = n * (n + 1) / 2;
    int[] first = fill(me + 1, i -> me * (me + 1) / 2 + i);
    int[] second = {total + me};
    assertThat(file.writeOrdered(first, first.length, INT).getCount(INT)).isEqualTo(first.length);
    file.writeOrderedBegin(second, 1, INT);
    file.writeOrderedEnd(second);
    assertThat(file.getPositionShared()).isEqualTo(total + n);
    assertThat(contents()).isEqualTo(fill(total + n, i -> i));
    int[] got = blank(1);
    file.seekShared(-2L * n, MPI.SEEK_END);
    file.readOrdered(got, 1, INT);
    assertThat(got).containsExactly(total - n + me);
    file.readOrderedBegin(got, 1, INT);
    assertThat(file.readOrderedEnd(got).getCount(INT)).isEqualTo(1);
    assertThat(got).isEqualTo(second);
    file.close();
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void theSharedPointerGivesEachCallItsOwnPlace() throws Exception {
    File file = open(SCRATCH);
    file.writeShared(ints(me), 1, INT);
    file.iWriteShared(direct(n + me), 1, INT).waitFor();
    assertThat(contents()).containsExactlyInAnyOrder(fill(2 * n, i -> i));
    file.seekShared(-8L * n, MPI.SEEK_CUR);
    IntBuffer got = direct(blank(2));
    file.readShared(got, 1, INT);
    file.iReadShared(MPI.slice(got, 1), 1, INT).waitFor();
    int[] all = new int[2 * n];
    COMM_WORLD.allGather(got, 2, INT, all, 2, INT);
    assertThat(all).containsExactlyInAnyOrder(fill(2 * n, i -> i));
    file.close();
  }

  @MpiTest(ranks = 3)
  void pointersCountEtypesOfTheView() throws Exception {
    File file = interleaved();
    file.setSize(16);
    file.seek(0, MPI.SEEK_END);
    assertThat(file.getPosition()).isEqualTo(me == 0 ? 2 : 1);
    file.seek(-1, MPI.SEEK_CUR);
    int[] got = blank(3);
    assertThat(file.read(got, 3, INT).getCount(INT)).as("what is left of the file").isEqualTo(1);
    assertThat(got).containsExactly(0, -1, -1);
    assertThat(file.getByteOffset(5)).isEqualTo(60 + 4 * me);
    FileView view = file.getView();
    assertThat(
            List.of(
                view.getDisp(),
                view.getEType(),
                view.getDataRep(),
                file.getTypeExtent(view.getFileType())))
        .containsExactly(4L * me, INT, "native", 3);
    assertThat(new FileView(1, INT, INT, "native").getDisp()).isEqualTo(1);
    file.close();
  }

  @MpiTest
  void megabytesPassBetweenScatteredMemoryAndScatteredBlocksThoughTheThreadIsInterrupted()
      throws Exception {
    int block = 300_001;
    File file = open(SCRATCH);
    file.setView(
        4L * block * me, INT, committed(Datatype.createVector(2, block, 2 * block, INT)), "native");
    Datatype everyOther = committed(Datatype.createResized(INT, 0, 8));
    int[] sent = fill(4 * block, i -> i % 2 == 1 ? -1 : i / 2 + (i / 2 / block + me) * block);
    int[] got = blank(sent.length);
    Thread.currentThread().interrupt();
    file.writeAll(sent, 2 * block, everyOther);
    file.readAt(0, got, 2 * block, everyOther);
    assertThat(Thread.interrupted()).isTrue();
    assertThat(got).isEqualTo(sent);
    assertThat(contents()).isEqualTo(fill(4 * block, i -> i));
    file.close();
  }

  @MpiTest(ranks = 1)
  void external32IsBigEndian() throws Exception {
    Datatype mixed =
        committed(
            Datatype.createStruct(
                ints(1, 1, 2), ints(0, 8, 16), new Datatype[] {MPI.SHORT, MPI.FLOAT_COMPLEX, INT}));
    ByteBuffer item =
        MPI.newByteBuffer(24)
            .putShort(0, (short) 1)
            .putFloat(8, 2)
            .putFloat(12, 3)
            .putInt(16, 4)
            .putInt(20, 5);
    File file = open(SCRATCH);
    file.setView(0, BYTE, BYTE, "external32", info("a", "1"));
    file.write(item, 1, mixed);
    assertThat(path)
        .hasBinaryContent(
            ByteBuffer.allocate(18)
                .putShort((short) 1)
                .putFloat(2)
                .putFloat(3)
                .putInt(4)
                .putInt(5)
                .array());
    ByteBuffer got = MPI.newByteBuffer(48);
    assertThat(file.readAt(0, got, 2, mixed).getCount(mixed)).isEqualTo(1);
    assertThat(got.limit(24)).isEqualTo(item);
    file.close();
  }

  @MpiTest(ranks = 3)
  void inAtomicModeNoReadSeesPartOfAWrite() throws Exception {
    File file = open(SCRATCH);
    file.setView(0, INT, committed(Datatype.createResized(INT, 0, 8)), "native");
    assertThat(file.getAtomicity()).isFalse();
    file.setAtomicity(true);
    assertThat(file.getAtomicity()).isTrue();
    int[] values = new int[500];
    for (int round = 0; round < 20; round++) {
      Arrays.fill(values, 3 * round + me);
      file.writeAt(0, values, values.length, INT);
      file.readAt(0, values, values.length, INT);
      assertThat(values).containsOnly(values[0]);
    }
    file.close();
  }

  @MpiTest(ranks = 3)
  void aFileIsResizedReopenedAndDeleted() throws Exception {
    int modes = MPI.MODE_CREATE | MPI.MODE_EXCL | MPI.MODE_WRONLY;
    File file = new File(COMM_WORLD, path.toString(), modes, info("a", "1"));
    file.setInfo(info("b", "2"));
    assertThat(ints(file.getAMode(), file.getGroup().getSize(), file.getInfo().size()))
        .containsExactly(modes, 3, 2);
    file.writeAtAll(4L * me, ints(me + 1), 1, INT);
    file.preallocate(16);
    file.preallocate(4);
    file.sync();
    assertThat(contents()).containsExactly(1, 2, 3, 0);
    file.setSize(8);
    assertThat(file.getSize()).isEqualTo(8);
    file.close();
    assertFails(MPI.ERR_FILE_EXISTS, "exists already", () -> open(modes));

    File log = open(MPI.MODE_WRONLY | MPI.MODE_APPEND | MPI.MODE_SEQUENTIAL);
    log.setView(MPI.DISPLACEMENT_CURRENT, INT, INT, "internal");
    log.writeOrdered(ints(me), 1, INT);
    assertFails(
        MPI.ERR_UNSUPPORTED_OPERATION, "MODE_SEQUENTIAL", () -> log.writeAt(0, ints(0), 1, INT));
    assertFails(MPI.ERR_ACCESS, "MODE_WRONLY", () -> log.readShared(ints(0), 1, INT));
    log.close();
    assertThat(contents()).containsExactly(1, 2, 0, 1, 2);
    if (me == 0) {
      File.delete(path.toString());
      assertFails(MPI.ERR_NO_SUCH_FILE, path.toString(), () -> File.delete(path.toString()));
    }
  }

  @MpiTest(ranks = 3)
  void errorsAreThrownByDefaultAndOnAllRanksOfACollectiveCall() throws Exception {
    assertThatThrownBy(() -> open(MPI.MODE_RDONLY))
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("new File: ERR_NO_SUCH_FILE: file '" + path);
    assertFails(MPI.ERR_AMODE, "just one of", () -> open(MPI.MODE_CREATE));
    assertFails(MPI.ERR_NOT_SAME, "amode", () -> open(me == 1 ? MPI.MODE_RDWR : SCRATCH));
    assertFails(
        MPI.ERR_BAD_FILE, "is a directory", () -> new File(COMM_WORLD, ".", MPI.MODE_RDONLY));
    File file = interleaved();
    int[] one = new int[1];
    assertThat(file.getErrhandler()).isSameAs(MPI.ERRORS_RETURN);
    assertFails(MPI.ERR_COUNT, "count is -1", () -> file.writeAll(one, me == 2 ? -1 : 1, INT));
    assertFails(
        MPI.ERR_BUFFER, "buf is null", () -> file.writeOrdered(me == 1 ? null : one, 1, INT));
    assertFails(MPI.ERR_TYPE, "not whole etypes", () -> file.read(one, 3, BYTE));
    assertFails(MPI.ERR_ARG, "offset is -1", () -> file.readAt(-1, one, 1, INT));
    assertFails(MPI.ERR_ARG, "past byte 2^62", () -> file.readAt(Long.MAX_VALUE, one, 1, INT));
    assertFails(MPI.ERR_ARG, "whence is 0", () -> file.seek(0, 0));
    assertFails(MPI.ERR_UNSUPPORTED_DATAREP, "'xdr'", () -> file.setView(0, INT, INT, "xdr"));
    assertFails(
        MPI.ERR_TYPE,
        "go down",
        () ->
            file.setView(
                0, INT, committed(Datatype.createIndexed(ints(1, 1), ints(2, 0), INT)), "native"));
    assertFails(MPI.ERR_OTHER, "readAllBegin has not been called", () -> file.readAllEnd(one));
    File readOnly = open(MPI.MODE_RDONLY);
    assertFails(MPI.ERR_READ_ONLY, "File.write", () -> readOnly.write(one, 1, INT));
    readOnly.close();
    file.close();
    assertFails(MPI.ERR_FILE, "has been closed", file::getSize);
  }

  @MpiTest(ranks = 1, inProcess = true)
  void aFullDeviceFailsTheRequest() throws Exception {
    assumeTrue(Files.isWritable(Path.of("/dev/full")), "this system has no /dev/full");
    File full = new File(COMM_SELF, "/dev/full", MPI.MODE_WRONLY);
    assertFails(MPI.ERR_NO_SPACE, "/dev/full", full.iWrite(direct(1), 1, INT)::waitFor);
    full.close();
  }
}
