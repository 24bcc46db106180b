package org.canele.tests.mpj;

import static mpi.MPI.COMM_WORLD;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import mpi.MPIException;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;

/** What the tests share. Each rank has its own copy of this class. */
final class Fixtures {
  private Fixtures() {}

  static int rank() {
    return COMM_WORLD.Rank();
  }

  static int size() {
    return COMM_WORLD.Size();
  }

  static int next() {
    return (rank() + 1) % size();
  }

  static int previous() {
    return (rank() + size() - 1) % size();
  }

  static int[] fill(int length, IntUnaryOperator value) {
    return IntStream.range(0, length).map(value).toArray();
  }

  static int[] ints(int... values) {
    return values;
  }

  static void assertFails(String words, ThrowingCallable call) {
    assertThatThrownBy(call).isInstanceOf(MPIException.class).hasMessageContaining(words);
  }
}
