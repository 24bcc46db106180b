package org.canele.core.memory;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.List;
import org.canele.Data;
import org.jspecify.annotations.Nullable;

/** Blocks of any length, one after the other. */
final class BlockListData implements BuiltInData {
  private final Data[] blocks;

  /** Where each block starts, and last the total; strictly rising, as no block is empty. */
  private final long[] starts;

  private final boolean readOnly;
  private final boolean confined;

  BlockListData(List<? extends Data> all) {
    blocks = all.stream().filter(block -> block.size() > 0).toArray(Data[]::new);
    starts = new long[blocks.length + 1];
    for (int i = 0; i < blocks.length; i++) {
      starts[i + 1] = Math.addExact(starts[i], blocks[i].size());
    }
    readOnly = Arrays.stream(blocks).anyMatch(Data::isReadOnly);
    confined = Arrays.stream(blocks).anyMatch(BuiltInData::anyConfined);
  }

  @Override
  public long size() {
    return starts[blocks.length];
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
    long done = 0;
    for (int i = indexAt(offset); done < length; i++) {
      long at = offset + done;
      long part = Math.min(starts[i + 1] - at, length - done);
      if (out) {
        blocks[i].copyOut(at - starts[i], wire, wireOffset + done, part);
      } else {
        blocks[i].copyIn(at - starts[i], wire, wireOffset + done, part);
      }
      done += part;
    }
  }

  @Override
  public @Nullable MemorySegment blockAt(long offset) {
    int i = indexAt(offset);
    return i < blocks.length ? blocks[i].blockAt(offset - starts[i]) : null;
  }

  private int indexAt(long offset) {
    int found = Arrays.binarySearch(starts, offset);
    return found >= 0 ? found : -found - 2;
  }

  @Override
  public boolean isReadOnly() {
    return readOnly;
  }

  @Override
  public boolean hasUnknownOrder() {
    return Arrays.stream(blocks).anyMatch(BuiltInData::anyOfUnknownOrder);
  }

  @Override
  public boolean isConfined() {
    return confined;
  }

  @Override
  public Data unconfined() {
    return new BlockListData(Arrays.stream(blocks).map(BuiltInData::allUnconfined).toList());
  }
}
