package org.canele.engine.packet;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.jspecify.annotations.Nullable;

/** A wrapper that holds a packet, in a buffer of its own or in one that a driver has lent. */
public final class Packet extends Wrapper {
  private final @Nullable ByteBuffer own;
  private final @Nullable PacketBuffer view;
  private MemorySegment buffer = MemorySegment.NULL;
  private long offset;
  private int length;
  private long sequence;
  private @Nullable Runnable onRelease;

  Packet(Pool<Packet> pool, boolean withBuffer) {
    super(pool);
    own = withBuffer ? ByteBuffer.allocateDirect(MOST_PACKET_BYTES) : null;
    if (own != null) {
      buffer = MemorySegment.ofBuffer(own.order(ByteOrder.LITTLE_ENDIAN));
    }
    view = withBuffer ? new PacketBuffer(buffer) : null;
  }

  /** Returns the wrapper's own buffer, for writing. */
  public PacketBuffer view() {
    return requireNonNull(view);
  }

  public long sequence() {
    return sequence;
  }

  /** Describes the packet that has been written in the buffer. */
  public void holds(int bytes, long number) {
    length = bytes;
    sequence = number;
  }

  /** Becomes a copy of a sealed packet. */
  public void copy(MemorySegment source, long from, int bytes, long number) {
    PacketWriter.copy(source, from, buffer, offset, bytes);
    holds(bytes, number);
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void complete() {
    release(Holder.COMPLETION);
  }

  @Override
  void takeBack() {
    release(Holder.COMPLETION);
  }

  @Override
  public MemorySegment buffer() {
    return buffer;
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public ByteBuffer bytes() {
    if (own == null) {
      throw wrongKind();
    }
    return own.clear().limit(length);
  }

  @Override
  public void useBuffer(
      MemorySegment buffer, long offset, int capacity, @Nullable Runnable onRelease) {
    if (own != null) {
      throw wrongKind();
    }
    this.buffer = buffer;
    this.offset = offset;
    this.onRelease = onRelease;
  }

  @Override
  void clear() {
    if (own == null) {
      buffer = MemorySegment.NULL;
      Runnable action = onRelease;
      if (action != null) {
        onRelease = null;
        action.run();
      }
    }
  }
}
