package org.canele.tests.mpi.openmpi;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.nio.IntBuffer;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.Comm;
import mpi.Datatype;
import mpi.Errhandler;
import mpi.MPI;
import mpi.MPIException;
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

  /** Has a communicator return its errors. */
  static <C extends Comm> C returning(C comm) throws MPIException {
    comm.setErrhandler(MPI.ERRORS_RETURN);
    return comm;
  }
}
