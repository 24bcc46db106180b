package org.canele.engine.packet;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.List;
import org.canele.core.driver.PacketWrapper;
import org.jspecify.annotations.Nullable;

/**
 * What {@link Packet} and {@link Piece} share: named references, and the way back to the pool. Each
 * overrides the half of the driver's contract that applies to it.
 */
public abstract sealed class Wrapper implements PacketWrapper permits Packet, Piece {
  private final Pool<?> pool;
  private int holders;
  private @Nullable Carrier carrier;

  /** Its index among all the wrappers of its pool. */
  int slot;

  Wrapper(Pool<?> pool) {
    this.pool = pool;
  }

  public final void retain(Holder holder) {
    if (isHeldBy(holder)) {
      throw new IllegalStateException(this + " is retained twice by " + holder);
    }
    holders |= holder.bit();
  }

  /** Drops one reference. After the last, the wrapper is back in its pool. */
  public final void release(Holder holder) {
    if (!isHeldBy(holder)) {
      throw new IllegalStateException(this + " is not held by " + holder);
    }
    holders &= ~holder.bit();
    if (holders == 0) {
      clear();
      carrier = null;
      pool.recycle(this);
    }
  }

  /** Passes a reference from one holder to another. */
  public final void pass(Holder from, Holder to) {
    retain(to);
    release(from);
  }

  public final boolean isHeldBy(Holder holder) {
    return (holders & holder.bit()) != 0;
  }

  final boolean isLive() {
    return holders != 0;
  }

  /** Passes the engine's reference to the driver of {@code rail}. */
  public final void postedOn(Carrier rail) {
    carrier = rail;
    pass(Holder.ENGINE, Holder.COMPLETION);
  }

  final void setCarrier(Carrier rail) {
    carrier = rail;
  }

  public final @Nullable Carrier carrier() {
    return carrier;
  }

  /** The rail has closed while its driver still had the wrapper. */
  abstract void takeBack();

  /** Forgets everything that belongs to a program or a driver. */
  abstract void clear();

  @Override
  public final String toString() {
    List<Holder> names = Arrays.stream(Holder.values()).filter(this::isHeldBy).toList();
    return getClass().getSimpleName() + " of " + length() + " bytes, held by " + names;
  }

  @Override
  public MemorySegment buffer() {
    throw wrongKind();
  }

  @Override
  public long offset() {
    throw wrongKind();
  }

  @Override
  public ByteBuffer bytes() {
    throw wrongKind();
  }

  @Override
  public void useBuffer(
      MemorySegment buffer, long offset, int capacity, @Nullable Runnable onRelease) {
    throw wrongKind();
  }

  @Override
  public long remaining() {
    throw wrongKind();
  }

  @Override
  public long copyOut(MemorySegment target, long offset, long limit) {
    throw wrongKind();
  }

  @Override
  public long copyIn(MemorySegment source, long offset, long limit) {
    throw wrongKind();
  }

  @Override
  public List<MemorySegment> vector(int maxBlocks, long maxBytes) {
    throw wrongKind();
  }

  @Override
  public void advance(long bytes) {
    throw wrongKind();
  }

  @Override
  public void memoryFailed(RuntimeException cause) {
    throw wrongKind();
  }

  @Override
  public long position() {
    throw wrongKind();
  }

  @Override
  public void setReadyBytes(byte[] bytes) {
    throw wrongKind();
  }

  @Override
  public byte[] readyBytes() {
    throw wrongKind();
  }

  @Override
  public void prefetched(@Nullable Object result, @Nullable Runnable onRelease) {
    throw wrongKind();
  }

  @Override
  public @Nullable Object prefetchResult() {
    throw wrongKind();
  }

  final IllegalStateException wrongKind() {
    return new IllegalStateException("this operation does not apply to a " + this);
  }
}
