package org.canele.tests.mpi.openmpi;

import static mpi.MPI.COMM_SELF;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static mpi.MPI.LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.IntBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.Errhandler;
import mpi.Group;
import mpi.Info;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import mpi.Status;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests share. Each rank has its own copy of this class. */
final class Fixtures {
  private Fixtures() {}

  static int rank() throws MPIException {
    return MPI.COMM_WORLD.getRank();
  }

  static int size() throws MPIException {
    return MPI.COMM_WORLD.getSize();
  }

  static int next() throws MPIException {
    return (rank() + 1) % size();
  }

  static int previous() throws MPIException {
    return (rank() + size() - 1) % size();
  }

  static int[] fill(int length, IntUnaryOperator value) {
    return IntStream.range(0, length).map(value).toArray();
  }

  /** Returns a direct buffer of these values. */
  static IntBuffer direct(int... values) {
    return MPI.newIntBuffer(values.length).put(0, values);
  }

  static int[] values(IntBuffer buffer) {
    return fill(buffer.capacity(), buffer.duplicate().clear()::get);
  }

  static Datatype committed(Datatype type) throws MPIException {
    type.commit();
    return type;
  }

  /** Asserts the class of a call's error, with COMM_WORLD's handler set to return it. */
  static MPIException assertFails(int errorClass, String words, ThrowingCallable call)
      throws MPIException {
    Errhandler before = MPI.COMM_WORLD.getErrhandler();
    MPI.COMM_WORLD.setErrhandler(MPI.ERRORS_RETURN);
    try {
      MPIException thrown = catchThrowableOfType(MPIException.class, call);
      assertThat(thrown).as("an error that says: %s", words).hasMessageContaining(words);
      assertThat(thrown.getErrorClass()).as(thrown.getMessage()).isEqualTo(errorClass);
      return thrown;
    } finally {
      MPI.COMM_WORLD.setErrhandler(before);
    }
  }

  /** A blocking call on one buffer. */
  interface Blocking {
    void on(IntBuffer buffer) throws MPIException;
  }

  /** The non-blocking form of such a call. */
  interface Starting {
    Request on(IntBuffer buffer) throws MPIException;
  }

  /**
   * Asserts that both forms of a call turn a buffer of {@code before} into one of {@code after}.
   */
  static void assertBothForms(int[] before, int[] after, Blocking blocking, Starting starting)
      throws MPIException {
    IntBuffer buffer = direct(before);
    blocking.on(buffer);
    assertThat(values(buffer)).as("the blocking form").isEqualTo(after);
    starting.on(buffer.put(0, before)).waitFor();
    assertThat(values(buffer)).as("the non-blocking form").isEqualTo(after);
  }

  static int[] ints(int... values) {
    return values;
  }

  static int[] blank(int length) {
    return fill(length, _ -> -1);
  }

  /** Returns the group of these ranks of COMM_WORLD. */
  static Group groupOf(int... ranks) throws MPIException {
    return COMM_WORLD.getGroup().incl(ranks);
  }

  /** Returns the ranks in COMM_WORLD of a group's members. */
  static int[] worldRanks(Group group) throws MPIException {
    return Group.translateRanks(group, fill(group.getSize(), i -> i), COMM_WORLD.getGroup());
  }

  /** Returns the ints that {@code count} items of a type select from 0, 1, 2 and so on. */
  static int[] selected(Datatype type, int count) throws MPIException {
    int[] got = new int[200];
    Status status =
        COMM_SELF.sendRecv(
            fill(got.length, i -> i), count, committed(type), 0, 0, got, got.length, INT, 0, 0);
    return Arrays.copyOf(got, status.getCount(INT));
  }

  /** Returns a name for a file that is not there, the same on all ranks. */
  static Path freshPath() throws MPIException {
    long[] number = {new Random().nextLong()};
    COMM_WORLD.bcast(number, 1, LONG, 0);
    return Path.of(System.getProperty("java.io.tmpdir"), "canele test é " + number[0]);
  }

  static Info info(String key, String value) throws MPIException {
    Info info = new Info();
    info.set(key, value);
    return info;
  }

  /** Has a communicator return its errors. */
  static <C extends Comm> C returning(C comm) throws MPIException {
    comm.setErrhandler(MPI.ERRORS_RETURN);
    return comm;
  }
}
