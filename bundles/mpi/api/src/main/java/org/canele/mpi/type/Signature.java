package org.canele.mpi.type;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.util.List;

/**
 * The widths of a datatype's basic elements, in order: all that counting and converting them needs.
 *
 * @param wordBytes the width of a basic element, or of each half of a complex one; else 0
 */
record Signature(long bytes, long elements, List<Run> runs, int wordBytes) {
  /** Copies of a signature, one after the other. */
  record Run(long count, Signature each) {}

  /** One basic element. */
  static Signature basic(int bytes, int wordBytes) {
    return new Signature(bytes, 1, List.of(), wordBytes);
  }

  /**
   * Reverses the bytes of each whole word, in copies of this that lie from one place to another.
   */
  void reverseWords(MemorySegment packed, long from, long to) {
    for (long at = from; wordBytes > 1 && at + wordBytes <= to; at += wordBytes) {
      for (long low = at, high = at + wordBytes - 1; low < high; low++, high--) {
        byte first = packed.get(JAVA_BYTE, low);
        packed.set(JAVA_BYTE, low, packed.get(JAVA_BYTE, high));
        packed.set(JAVA_BYTE, high, first);
      }
    }
    for (long at = from; !runs.isEmpty() && at < to; ) {
      for (Run run : runs) {
        long next = Math.min(to, at + run.count * run.each.bytes);
        run.each.reverseWords(packed, at, next);
        at = next;
      }
    }
  }

  /**
   * Returns how many elements are in {@code length} bytes of copies of this; -1 if the last is cut.
   */
  long elementsIn(long length) {
    if (bytes == 0) {
      return 0;
    }
    long found = length / bytes * elements;
    long left = length % bytes;
    for (Run run : runs) {
      long runBytes = run.count * run.each.bytes;
      if (left < runBytes) {
        long last = run.each.elementsIn(left);
        return last < 0 ? -1 : found + last;
      }
      found += run.count * run.each.elements;
      left -= runBytes;
    }
    return left == 0 ? found : -1;
  }

  /** Returns the length of the first {@code count} elements of copies of this. */
  long bytesOf(long count) {
    if (elements == 0) {
      return 0;
    }
    long found = count / elements * bytes;
    long left = count % elements;
    for (Run run : runs) {
      long runElements = run.count * run.each.elements;
      if (left < runElements) {
        return found + run.each.bytesOf(left);
      }
      found += run.count * run.each.bytes;
      left -= runElements;
    }
    return found;
  }
}
