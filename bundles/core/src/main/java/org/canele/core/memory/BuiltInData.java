package org.canele.core.memory;

import org.canele.Data;

/** Data that can tell whether the segments under it belong to one thread. */
sealed interface BuiltInData extends Data
    permits SegmentData, SwappedData, StridedData, BlockListData {
  boolean isConfined();

  /** See {@link Memory#borrow}. */
  Data unconfined();

  /**
   * Tells whether any of it is a ByteBuffer that is not in native order. Its elements may yet be,
   * since Java's slice and duplicate call any buffer big-endian.
   */
  boolean hasUnknownOrder();

  static boolean anyOfUnknownOrder(Data data) {
    return data instanceof BuiltInData builtIn && builtIn.hasUnknownOrder();
  }

  static boolean anyConfined(Data data) {
    return data instanceof BuiltInData builtIn && builtIn.isConfined();
  }

  static Data allUnconfined(Data data) {
    return data instanceof BuiltInData builtIn ? builtIn.unconfined() : data;
  }
}
