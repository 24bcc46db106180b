package org.canele.tests.mpi.openmpi;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.DoubleBuffer;
import mpi.MPI;

/** The kinds of memory that hold doubles. */
enum BufferKind {
  ARRAY,
  NATIVE_VIEW,
  BIG_ENDIAN_VIEW,
  NATIVE_BYTES,
  BIG_ENDIAN_BYTES,
  BIG_ENDIAN_HEAP_BYTES,
  /** What MPI.slice cuts from a big-endian ByteBuffer. */
  BIG_ENDIAN_SLICE,
  /** What Java's slice cuts from native data, and calls big-endian. */
  RELABELLED_SLICE,
  SEGMENT;

  /** Memory for a call, and the view through which the program reaches it. */
  record Doubles(Object memory, DoubleBuffer view) {
    double[] values() {
      double[] values = new double[view.capacity()];
      view.get(0, values);
      return values;
    }
  }

  Doubles of(double... values) {
    Doubles doubles = zeros(values.length);
    doubles.view.put(0, values);
    return doubles;
  }

  Doubles zeros(int count) {
    int bytes = count * Double.BYTES;
    return switch (this) {
      case ARRAY -> {
        double[] array = new double[count];
        yield new Doubles(array, DoubleBuffer.wrap(array));
      }
      case NATIVE_VIEW -> typed(MPI.newDoubleBuffer(count));
      case BIG_ENDIAN_VIEW -> typed(ByteBuffer.allocateDirect(bytes).asDoubleBuffer());
      case NATIVE_BYTES -> bytes(MPI.newByteBuffer(bytes));
      case BIG_ENDIAN_BYTES -> bytes(MPI.newByteBuffer(bytes).order(ByteOrder.BIG_ENDIAN));
      case BIG_ENDIAN_HEAP_BYTES -> bytes(ByteBuffer.allocate(bytes));
      case BIG_ENDIAN_SLICE -> {
        ByteBuffer whole = ByteBuffer.allocateDirect(3 + bytes);
        yield new Doubles(MPI.slice(whole, 3), whole.position(3).asDoubleBuffer());
      }
      case RELABELLED_SLICE -> {
        ByteBuffer whole = MPI.newByteBuffer(8 + bytes).position(8);
        yield new Doubles(whole.slice(), whole.asDoubleBuffer());
      }
      case SEGMENT -> {
        ByteBuffer whole = MPI.newByteBuffer(bytes);
        yield new Doubles(MemorySegment.ofBuffer(whole), whole.asDoubleBuffer());
      }
    };
  }

  /** Tells whether it is a ByteBuffer that is not in native order. */
  boolean isRefusedByReductions() {
    return zeros(0).memory instanceof ByteBuffer bytes && bytes.order() != ByteOrder.nativeOrder();
  }

  private static Doubles typed(DoubleBuffer buffer) {
    return new Doubles(buffer, buffer);
  }

  private static Doubles bytes(ByteBuffer buffer) {
    return new Doubles(buffer, buffer.asDoubleBuffer());
  }
}
