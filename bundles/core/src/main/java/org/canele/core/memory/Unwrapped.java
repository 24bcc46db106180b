package org.canele.core.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;

/**
 * Copies for the usual kinds of memory. Each view is made and used in one expression, with a method
 * that the JDK always inlines, which is what lets the compiler remove its allocation. Both methods
 * return false for a kind that they leave to {@link Memory#describe}.
 */
final class Unwrapped {
  private Unwrapped() {}

  static boolean copyOut(Object memory, long at, MemorySegment to, long toAt, long length) {
    if (memory instanceof byte[] array) {
      MemorySegment.copy(array, (int) at, to, JAVA_BYTE, toAt, (int) length);
    } else if (memory instanceof Buffer buffer && Elements.isPlain(buffer)) {
      MemorySegment.copy(
          MemorySegment.ofBuffer(buffer), JAVA_BYTE, at, to, JAVA_BYTE, toAt, length);
    } else if (memory instanceof MemorySegment segment) {
      MemorySegment.copy(segment, at, to, toAt, length);
    } else if (!Elements.LITTLE_ENDIAN_HOST) {
      return false;
    } else if (memory instanceof double[] array) {
      MemorySegment.copy(MemorySegment.ofArray(array), JAVA_BYTE, at, to, JAVA_BYTE, toAt, length);
    } else if (memory instanceof long[] array) {
      MemorySegment.copy(MemorySegment.ofArray(array), JAVA_BYTE, at, to, JAVA_BYTE, toAt, length);
    } else if (memory instanceof int[] array) {
      MemorySegment.copy(MemorySegment.ofArray(array), JAVA_BYTE, at, to, JAVA_BYTE, toAt, length);
    } else if (memory instanceof float[] array) {
      MemorySegment.copy(MemorySegment.ofArray(array), JAVA_BYTE, at, to, JAVA_BYTE, toAt, length);
    } else {
      return false;
    }
    return true;
  }

  static boolean copyIn(Object memory, long at, MemorySegment from, long fromAt, long length) {
    if (memory instanceof byte[] array) {
      MemorySegment.copy(from, JAVA_BYTE, fromAt, array, (int) at, (int) length);
    } else if (memory instanceof Buffer buffer && Elements.isPlain(buffer)) {
      MemorySegment.copy(
          from, JAVA_BYTE, fromAt, MemorySegment.ofBuffer(buffer), JAVA_BYTE, at, length);
    } else if (memory instanceof MemorySegment segment) {
      MemorySegment.copy(from, fromAt, segment, at, length);
    } else if (!Elements.LITTLE_ENDIAN_HOST) {
      return false;
    } else if (memory instanceof double[] array) {
      MemorySegment.copy(
          from, JAVA_BYTE, fromAt, MemorySegment.ofArray(array), JAVA_BYTE, at, length);
    } else if (memory instanceof long[] array) {
      MemorySegment.copy(
          from, JAVA_BYTE, fromAt, MemorySegment.ofArray(array), JAVA_BYTE, at, length);
    } else if (memory instanceof int[] array) {
      MemorySegment.copy(
          from, JAVA_BYTE, fromAt, MemorySegment.ofArray(array), JAVA_BYTE, at, length);
    } else if (memory instanceof float[] array) {
      MemorySegment.copy(
          from, JAVA_BYTE, fromAt, MemorySegment.ofArray(array), JAVA_BYTE, at, length);
    } else {
      return false;
    }
    return true;
  }
}
