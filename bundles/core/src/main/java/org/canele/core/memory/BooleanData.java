package org.canele.core.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import org.canele.Data;

/** A {@code boolean[]}, which has no segment view: one byte an element, 0 or 1. */
final class BooleanData implements Data {
  private final boolean[] array;

  BooleanData(boolean[] array) {
    this.array = array;
  }

  @Override
  public long size() {
    return array.length;
  }

  @Override
  public void copyOut(long offset, MemorySegment target, long targetOffset, long length) {
    for (int i = 0; i < length; i++) {
      target.set(JAVA_BYTE, targetOffset + i, (byte) (array[(int) offset + i] ? 1 : 0));
    }
  }

  @Override
  public void copyIn(long offset, MemorySegment source, long sourceOffset, long length) {
    for (int i = 0; i < length; i++) {
      array[(int) offset + i] = source.get(JAVA_BYTE, sourceOffset + i) != 0;
    }
  }
}
