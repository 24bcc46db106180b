package org.canele;

import java.lang.foreign.MemorySegment;
import java.nio.Buffer;
import java.util.List;
import org.canele.core.memory.Memory;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * Where a message's bytes are. The factories describe memory and copy nothing; a program may also
 * implement this for a structure of its own. Typed elements travel little-endian.
 *
 * <p>The library calls an implementation from any thread, one at a time, with its lock held: the
 * methods must neither block nor communicate. It may copy any range, in any order and more than
 * once. An exception fails the request that owns the data, and no other.
 */
@ConsumerType
public interface Data {
  /** Returns the length in bytes, which must not change. */
  long size();

  /** Copies {@code length} bytes of this data, from {@code offset} on, to {@code target}. */
  void copyOut(long offset, MemorySegment target, long targetOffset, long length);

  /** Copies {@code length} bytes of {@code source} into this data, from {@code offset} on. */
  void copyIn(long offset, MemorySegment source, long sourceOffset, long length);

  /**
   * Returns a view of the contiguous bytes that start at {@code offset}, through which a driver can
   * spare a copy, or null if there is none.
   */
  default @Nullable MemorySegment blockAt(long offset) {
    return null;
  }

  /** Tells whether a receive must refuse this data. */
  default boolean isReadOnly() {
    return false;
  }

  /** Returns {@code length} bytes of this data, from byte {@code offset} on. */
  default Data slice(long offset, long length) {
    return Memory.slice(this, offset, length);
  }

  /**
   * Returns {@code count} blocks of this data, the first at its start. Column {@code j} of a matrix
   * stored by rows is {@code Data.of(a, j, a.length - j).strided(rows, 8, 8L * columns)}.
   *
   * @param blockBytes the length of each block
   * @param strideBytes the distance from the start of one block to the start of the next
   */
  default Data strided(long count, long blockBytes, long strideBytes) {
    return Memory.strided(this, count, blockBytes, strideBytes);
  }

  /** Returns the blocks as one message, in the order given. */
  static Data concat(Data... blocks) {
    return concat(List.of(blocks));
  }

  /** Returns the blocks as one message, in the order given. */
  static Data concat(List<? extends Data> blocks) {
    return Memory.concat(blocks);
  }

  /** Describes a segment, which keeps its scope. */
  static Data of(MemorySegment segment) {
    return Memory.describe(segment);
  }

  /** Describes the elements from the buffer's present position to its limit. */
  static Data of(Buffer buffer) {
    return Memory.describe(buffer);
  }

  /** Describes a whole array. */
  static Data of(byte[] array) {
    return Memory.describe(array);
  }

  /** Describes {@code count} elements, from index {@code from} on. */
  static Data of(byte[] array, int from, int count) {
    return Memory.describe(array, from, count);
  }

  /** Describes a whole array. */
  static Data of(short[] array) {
    return Memory.describe(array);
  }

  /** Describes {@code count} elements, from index {@code from} on. */
  static Data of(short[] array, int from, int count) {
    return Memory.describe(array, from, count);
  }

  /** Describes a whole array. */
  static Data of(char[] array) {
    return Memory.describe(array);
  }

  /** Describes {@code count} elements, from index {@code from} on. */
  static Data of(char[] array, int from, int count) {
    return Memory.describe(array, from, count);
  }

  /** Describes a whole array. */
  static Data of(int[] array) {
    return Memory.describe(array);
  }

  /** Describes {@code count} elements, from index {@code from} on. */
  static Data of(int[] array, int from, int count) {
    return Memory.describe(array, from, count);
  }

  /** Describes a whole array. */
  static Data of(long[] array) {
    return Memory.describe(array);
  }

  /** Describes {@code count} elements, from index {@code from} on. */
  static Data of(long[] array, int from, int count) {
    return Memory.describe(array, from, count);
  }

  /** Describes a whole array. */
  static Data of(float[] array) {
    return Memory.describe(array);
  }

  /** Describes {@code count} elements, from index {@code from} on. */
  static Data of(float[] array, int from, int count) {
    return Memory.describe(array, from, count);
  }

  /** Describes a whole array. */
  static Data of(double[] array) {
    return Memory.describe(array);
  }

  /** Describes {@code count} elements, from index {@code from} on. */
  static Data of(double[] array, int from, int count) {
    return Memory.describe(array, from, count);
  }

  /** Describes a whole array. */
  static Data of(boolean[] array) {
    return Memory.describe(array);
  }

  /** Describes {@code count} elements, from index {@code from} on. */
  static Data of(boolean[] array, int from, int count) {
    return Memory.describe(array, from, count);
  }
}
