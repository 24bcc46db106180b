package org.canele.core.memory;

import java.lang.foreign.MemorySegment;
import org.jspecify.annotations.Nullable;

/**
 * Contiguous bytes that are already in the order of the wire.
 *
 * @param hasUnknownOrder see {@link BuiltInData#hasUnknownOrder}
 */
record SegmentData(MemorySegment segment, boolean hasUnknownOrder) implements BuiltInData {
  /** Never started: a segment that it may reach is not confined. */
  private static final Thread STRANGER = new Thread(null, null, "canele-stranger", 0, false);

  SegmentData(MemorySegment segment) {
    this(segment, false);
  }

  /** A record's own is linked at run time, which would delay a job's first reduction. */
  @Override
  public boolean equals(@Nullable Object other) {
    return other instanceof SegmentData data
        && segment.equals(data.segment)
        && hasUnknownOrder == data.hasUnknownOrder;
  }

  @Override
  public int hashCode() {
    return segment.hashCode();
  }

  @Override
  public long size() {
    return segment.byteSize();
  }

  @Override
  public void copyOut(long offset, MemorySegment target, long targetOffset, long length) {
    MemorySegment.copy(segment, offset, target, targetOffset, length);
  }

  @Override
  public void copyIn(long offset, MemorySegment source, long sourceOffset, long length) {
    MemorySegment.copy(source, sourceOffset, segment, offset, length);
  }

  @Override
  public MemorySegment blockAt(long offset) {
    return segment.asSlice(offset);
  }

  @Override
  public boolean isReadOnly() {
    return segment.isReadOnly();
  }

  @Override
  public boolean isConfined() {
    return isConfined(segment);
  }

  static boolean isConfined(MemorySegment segment) {
    return !segment.isAccessibleBy(STRANGER);
  }

  @Override
  @SuppressWarnings("restricted")
  public SegmentData unconfined() {
    // Memory that is closed, or another thread's, keeps its checks and fails when it is touched.
    if (!isConfined()
        || !segment.scope().isAlive()
        || !segment.isAccessibleBy(Thread.currentThread())) {
      return this;
    }
    MemorySegment view = MemorySegment.ofAddress(segment.address()).reinterpret(size());
    return new SegmentData(segment.isReadOnly() ? view.asReadOnly() : view, hasUnknownOrder);
  }
}
