package org.canele.core.memory;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;

/**
 * Copies a message of one word, where the checks and calls of a bulk copy would cost more than the
 * copy (benchmarks latency and rate). Both methods return false for what they leave.
 */
final class Words {

  private static final VarHandle IN_ARRAY =
      MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);
  private static final VarHandle IN_BUFFER =
      MethodHandles.byteBufferViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

  private Words() {}

  static boolean copyOut(Object memory, long at, MemorySegment to, long toAt, long length) {
    if (!suits(memory, at, length)) {
      return false;
    }
    Segments.putLong(to, toAt, load(memory, at));

    return true;
  }

  static boolean copyIn(Object memory, long at, MemorySegment from, long fromAt, long length) {
    if (!suits(memory, at, length)) {
      return false;
    }
    store(memory, at, Segments.getLong(from, fromAt));

    return true;
  }

  private static boolean suits(Object memory, long at, long length) {
    return length == Long.BYTES
        && (at & (Long.BYTES - 1)) == 0
        && (memory instanceof byte[]
            || memory instanceof ByteBuffer
            || memory instanceof double[]
            || memory instanceof long[]
            || memory instanceof MemorySegment);
  }

  private static long load(Object memory, long at) {
    if (memory instanceof byte[] array) {
      return (long) IN_ARRAY.get(array, (int) at);
    } else if (memory instanceof ByteBuffer buffer) {
      return (long) IN_BUFFER.get(buffer, buffer.position() + (int) at);
    } else if (memory instanceof double[] array) {
      return Double.doubleToRawLongBits(array[(int) (at / Long.BYTES)]);
    } else if (memory instanceof long[] array) {
      return array[(int) (at / Long.BYTES)];
    }
    return Segments.getLong((MemorySegment) memory, at);
  }

  private static void store(Object memory, long at, long word) {
    if (memory instanceof byte[] array) {
      IN_ARRAY.set(array, (int) at, word);
    } else if (memory instanceof ByteBuffer buffer) {
      IN_BUFFER.set(buffer, buffer.position() + (int) at, word);
    } else if (memory instanceof double[] array) {
      array[(int) (at / Long.BYTES)] = Double.longBitsToDouble(word);
    } else if (memory instanceof long[] array) {
      array[(int) (at / Long.BYTES)] = word;
    } else {
      Segments.putLong((MemorySegment) memory, at, word);
    }
  }
}
