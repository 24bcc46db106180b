package org.canele.core.memory;

import java.lang.foreign.MemorySegment;
import java.util.Objects;
import org.canele.Data;
import org.canele.MemorySpace;

/**
 * A range of a {@link MemorySpace}. Each copy here waits for the space; for a large message the
 * engine sees this type, and overlaps the copies with the transfer instead.
 */
public record SpaceData(MemorySpace space, long address, long size) implements Data {
  /** Checks the size. */
  public SpaceData {
    if (size < 0) {
      throw new IllegalArgumentException("data cannot have " + size + " bytes");
    }
  }

  @Override
  public void copyOut(long offset, MemorySegment target, long targetOffset, long length) {
    copy(offset, target.asSlice(targetOffset, length), true);
  }

  @Override
  public void copyIn(long offset, MemorySegment source, long sourceOffset, long length) {
    copy(offset, source.asSlice(sourceOffset, length), false);
  }

  private void copy(long offset, MemorySegment host, boolean out) {
    Objects.checkFromIndexSize(offset, host.byteSize(), size);
    if (host.byteSize() == 0) {
      return;
    }
    try (MemorySpace.Stage stage = space.stage()) {
      MemorySegment buffer = stage.buffer();
      for (long done = 0; done < host.byteSize(); done += buffer.byteSize()) {
        int bytes = (int) Math.min(buffer.byteSize(), host.byteSize() - done);
        if (out) {
          stage.startRead(address + offset + done, bytes);
          stage.await();
          MemorySegment.copy(buffer, 0, host, done, bytes);
        } else {
          MemorySegment.copy(host, done, buffer, 0, bytes);
          stage.startWrite(address + offset + done, bytes);
          stage.await();
        }
      }
    }
  }

  @Override
  public Data slice(long offset, long length) {
    Objects.checkFromIndexSize(offset, /* size= */ length, /* length= */ size);
    return new SpaceData(space, address + offset, length);
  }
}
