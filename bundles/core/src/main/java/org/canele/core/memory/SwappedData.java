package org.canele.core.memory;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import org.canele.Data;

/** Big-endian elements, turned round as they are copied. A range may start or end inside one. */
record SwappedData(SegmentData bytes, int width) implements BuiltInData {
  @Override
  public long size() {
    return bytes.size();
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
    MemorySegment own = bytes.segment();
    ValueLayout big = element().withOrder(ByteOrder.BIG_ENDIAN);
    ValueLayout little = element().withOrder(ByteOrder.LITTLE_ENDIAN);
    long done = 0;
    while (done < length) {
      long at = offset + done;
      long whole = at % width == 0 ? (length - done) / width : 0;
      long mirrored = at ^ (width - 1);
      if (whole > 0 && out) {
        MemorySegment.copy(own, big, at, wire, little, wireOffset + done, whole);
      } else if (whole > 0) {
        MemorySegment.copy(wire, little, wireOffset + done, own, big, at, whole);
      } else if (out) {
        wire.set(JAVA_BYTE, wireOffset + done, own.get(JAVA_BYTE, mirrored));
      } else {
        own.set(JAVA_BYTE, mirrored, wire.get(JAVA_BYTE, wireOffset + done));
      }
      done += Math.max(1, whole * width);
    }
  }

  private ValueLayout element() {
    return switch (width) {
      case Short.BYTES -> ValueLayout.JAVA_SHORT_UNALIGNED;
      case Integer.BYTES -> ValueLayout.JAVA_INT_UNALIGNED;
      default -> ValueLayout.JAVA_LONG_UNALIGNED;
    };
  }

  @Override
  public boolean isReadOnly() {
    return bytes.isReadOnly();
  }

  @Override
  public boolean hasUnknownOrder() {
    return false;
  }

  @Override
  public boolean isConfined() {
    return bytes.isConfined();
  }

  @Override
  public Data unconfined() {
    return new SwappedData(bytes.unconfined(), width);
  }
}
