package org.canele.core.memory;

import org.canele.Data;

/** Data that can tell whether the segments under it belong to one thread. */
sealed interface BuiltInData extends Data
    permits SegmentData, SwappedData, StridedData, BlockListData {
  boolean isConfined();

  /** See {@link Memory#borrow}. */
  Data unconfined();

  static boolean anyConfined(Data data) {
    return data instanceof BuiltInData builtIn && builtIn.isConfined();
  }

  static Data allUnconfined(Data data) {
    return data instanceof BuiltInData builtIn ? builtIn.unconfined() : data;
  }
}
