package org.canele.mpi.file;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import org.canele.Data;
import org.canele.mpi.type.BlockVisitor;
import org.canele.mpi.type.Packing;
import org.canele.mpi.type.Typed;

/** One read or write, block by block of a view. The file's thread runs it. */
final class Transfer {
  private static final int MOST_STAGED = 1 << 20;

  /** Reading this much costs little more than the system call, and may serve the next blocks. */
  private static final int FEWEST_READ = 16 << 10;

  private final View view;
  private final long skipped;
  private final Typed items;
  private final Data memory;
  private long done;
  private boolean atEnd;

  // The range of the file that the staging buffer holds, when reading.
  private long stagedFrom;
  private long stagedTo;

  Transfer(View view, long offset, Typed items, Data memory) {
    this.view = view;
    this.skipped = view.checkedStart(offset, memory.size());
    this.items = items;
    this.memory = memory;
  }

  /** Returns the number of bytes written. */
  long write(FileChannel channel) {
    Data source = view.bigEndian() ? Data.of(reversed(Packing.copyOf(memory))) : memory;
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment staging = arena.allocate(Math.min(source.size(), MOST_STAGED));
      walk((at, length) -> write(channel, at, length, source, staging));
    }
    return done;
  }

  private void write(
      FileChannel channel, long at, long length, Data source, MemorySegment staging) {
    for (long written = 0; written < length; ) {
      long part = Math.min(length - written, staging.byteSize());
      source.copyOut(done, staging, 0, part);
      writeFully(channel, staging.asSlice(0, part).asByteBuffer(), at + written);
      written += part;
      done += part;
    }
  }

  static void writeFully(FileChannel channel, ByteBuffer bytes, long at) {
    try {
      while (bytes.hasRemaining()) {
        channel.write(bytes, at + bytes.position());
      }
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  /** Returns the number of bytes read, which is less than was asked for if the file ends. */
  long read(FileChannel channel) {
    if (!view.bigEndian()) {
      return read(channel, memory);
    }
    MemorySegment packed = Packing.scratch(memory.size());
    read(channel, Data.of(packed));
    memory.copyIn(0, reversed(packed.asSlice(0, done)), 0, done);
    return done;
  }

  private long read(FileChannel channel, Data target) {
    if (target.size() == 0) {
      return 0;
    }
    long span = view.addressOfByte(skipped + target.size() - 1) + 1 - view.addressOfByte(skipped);
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment staging = arena.allocate(Math.clamp(span, 1, MOST_STAGED));
      walk((at, length) -> read(channel, at, at + length, target, staging));
    }
    return done;
  }

  private void read(FileChannel channel, long from, long to, Data target, MemorySegment staging) {
    for (long at = from; at < to && !atEnd; ) {
      if (at < stagedFrom || at >= stagedTo) {
        stage(channel, at, Math.min(Math.max(to - at, FEWEST_READ), staging.byteSize()), staging);
      }
      long part = Math.min(to, stagedTo) - at;
      target.copyIn(done, staging, at - stagedFrom, part);
      at += part;
      done += part;
    }
  }

  private void stage(FileChannel channel, long at, long length, MemorySegment staging) {
    try {
      int count = channel.read(staging.asSlice(0, length).asByteBuffer(), at);
      atEnd = count < 0;
      stagedFrom = at;
      stagedTo = at + Math.max(0, count);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private void walk(BlockVisitor visitor) {
    view.filetype().walk(visitor, view.displacement(), skipped, memory.size());
  }

  private MemorySegment reversed(MemorySegment packed) {
    items.checkedType().reverseWords(packed);
    return packed;
  }
}
