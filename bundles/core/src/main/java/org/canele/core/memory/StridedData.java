package org.canele.core.memory;

import java.lang.foreign.MemorySegment;
import org.canele.Data;
import org.jspecify.annotations.Nullable;

/** Blocks of one length at a fixed distance in {@code base}, the first at byte {@code start}. */
record StridedData(Data base, long start, long count, long blockBytes, long strideBytes)
    implements BuiltInData {
  @Override
  public long size() {
    return count * blockBytes;
  }

  @Override
  public void copyOut(long offset, MemorySegment target, long targetOffset, long length) {
    copy(offset, target, targetOffset, length, true);
  }

  @Override
  public void copyIn(long offset, MemorySegment source, long sourceOffset, long length) {
    copy(offset, source, sourceOffset, length, false);
  }

  private void copy(long offset, MemorySegment wire, long wireOffset, long length, boolean out) {
    if (length == 0) {
      return;
    }
    long block = start + offset / blockBytes * strideBytes;
    long skip = offset % blockBytes;
    for (long done = 0; done < length; block += strideBytes, skip = 0) {
      long part = Math.min(blockBytes - skip, length - done);
      if (out) {
        base.copyOut(block + skip, wire, wireOffset + done, part);
      } else {
        base.copyIn(block + skip, wire, wireOffset + done, part);
      }
      done += part;
    }
  }

  @Override
  public @Nullable MemorySegment blockAt(long offset) {
    if (offset >= size()) {
      return null;
    }
    long skip = offset % blockBytes;
    MemorySegment view = base.blockAt(start + offset / blockBytes * strideBytes + skip);
    return view == null ? null : view.asSlice(0, Math.min(view.byteSize(), blockBytes - skip));
  }

  @Override
  public boolean isReadOnly() {
    return base.isReadOnly();
  }

  @Override
  public boolean hasUnknownOrder() {
    return BuiltInData.anyOfUnknownOrder(base);
  }

  @Override
  public boolean isConfined() {
    return BuiltInData.anyConfined(base);
  }

  @Override
  public Data unconfined() {
    return new StridedData(BuiltInData.allUnconfined(base), start, count, blockBytes, strideBytes);
  }
}
