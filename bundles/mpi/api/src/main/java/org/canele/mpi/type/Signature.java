package org.canele.mpi.type;

import java.util.List;

/** The widths of a datatype's basic elements, in order: all that counting them needs. */
record Signature(long bytes, long elements, List<Run> runs) {
  /** Copies of a signature, one after the other. */
  record Run(long count, Signature each) {}

  /** One basic element. */
  static Signature basic(int bytes) {
    return new Signature(bytes, 1, List.of());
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
