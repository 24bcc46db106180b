package org.canele.core.memory;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.nio.CharBuffer;

/**
 * Copies for the usual kinds of memory. Each view is made and used in one expression, which is what
 * lets the compiler remove its allocation. Both methods return false for a kind that they leave to
 * {@link Memory#describe}.
 */
final class Unwrapped {
  private Unwrapped() {}

  static boolean copyOut(Object memory, long at, MemorySegment to, long toAt, long length) {
    if (memory instanceof byte[] array) {
      MemorySegment.copy(MemorySegment.ofArray(array), at, to, toAt, length);
    } else if (memory instanceof Buffer buffer && isPlain(buffer)) {
      MemorySegment.copy(MemorySegment.ofBuffer(buffer), at, to, toAt, length);
    } else if (memory instanceof SegmentData data) {
      data.copyOut(at, to, toAt, length);
    } else if (!Elements.LITTLE_ENDIAN_HOST) {
      return false;
    } else if (memory instanceof double[] array) {
      MemorySegment.copy(MemorySegment.ofArray(array), at, to, toAt, length);
    } else if (memory instanceof long[] array) {
      MemorySegment.copy(MemorySegment.ofArray(array), at, to, toAt, length);
    } else if (memory instanceof int[] array) {
      MemorySegment.copy(MemorySegment.ofArray(array), at, to, toAt, length);
    } else if (memory instanceof float[] array) {
      MemorySegment.copy(MemorySegment.ofArray(array), at, to, toAt, length);
    } else if (memory instanceof MemorySegment segment) {
      MemorySegment.copy(segment, at, to, toAt, length);
    } else {
      return false;
    }
    return true;
  }

  static boolean copyIn(Object memory, long at, MemorySegment from, long fromAt, long length) {
    if (memory instanceof byte[] array) {
      MemorySegment.copy(from, fromAt, MemorySegment.ofArray(array), at, length);
    } else if (memory instanceof Buffer buffer && isPlain(buffer)) {
      MemorySegment.copy(from, fromAt, MemorySegment.ofBuffer(buffer), at, length);
    } else if (memory instanceof SegmentData data) {
      data.copyIn(at, from, fromAt, length);
    } else if (!Elements.LITTLE_ENDIAN_HOST) {
      return false;
    } else if (memory instanceof double[] array) {
      MemorySegment.copy(from, fromAt, MemorySegment.ofArray(array), at, length);
    } else if (memory instanceof long[] array) {
      MemorySegment.copy(from, fromAt, MemorySegment.ofArray(array), at, length);
    } else if (memory instanceof int[] array) {
      MemorySegment.copy(from, fromAt, MemorySegment.ofArray(array), at, length);
    } else if (memory instanceof float[] array) {
      MemorySegment.copy(from, fromAt, MemorySegment.ofArray(array), at, length);
    } else if (memory instanceof MemorySegment segment) {
      MemorySegment.copy(from, fromAt, segment, at, length);
    } else {
      return false;
    }
    return true;
  }

  private static boolean isPlain(Buffer buffer) {
    return Elements.inWireOrder(buffer) && !(buffer instanceof CharBuffer);
  }
}
