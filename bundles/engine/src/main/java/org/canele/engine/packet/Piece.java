package org.canele.engine.packet;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.canele.Data;
import org.canele.engine.request.BaseRequest;
import org.canele.engine.request.Failure;
import org.jspecify.annotations.Nullable;

/** A wrapper with no header: a range of a request's memory, which moves straight to its place. */
public final class Piece extends Wrapper {
  /** The large send or receive that a piece is part of. */
  public interface Owner {
    BaseRequest request();

    boolean isIncoming();

    /** The driver has let go, because the piece has moved or its rail has closed. */
    void pieceEnded(Piece piece);

    void memoryFailed(Failure failure);
  }

  private @Nullable Owner owner;
  private long start;
  private long length;
  private long moved;
  private boolean failed;

  Piece(Pool<Piece> pool) {
    super(pool);
  }

  /** Sets the range of the owner's message. */
  void cover(Owner owner, long start, long length) {
    this.owner = owner;
    this.start = start;
    this.length = length;
    this.moved = 0;
    this.failed = false;
  }

  public Owner owner() {
    return requireNonNull(owner, "the piece has been given back");
  }

  /** Returns the offset in the message of the next byte to move. */
  public long position() {
    return start + moved;
  }

  /** Moves all after the first {@code bytes} to a new piece, and returns that. */
  public Piece split(long bytes, Wrappers wrappers) {
    Piece rest = wrappers.piece(owner(), start + bytes, length - bytes);
    length = bytes;
    return rest;
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public long remaining() {
    return length - moved;
  }

  @Override
  public long copyOut(MemorySegment target, long offset, long limit) {
    long bytes = Math.min(limit, remaining());
    return failed ? 0 : count(bytes, owner().request().copyOut(position(), target, offset, bytes));
  }

  @Override
  public long copyIn(MemorySegment source, long offset, long limit) {
    long bytes = Math.min(limit, remaining());
    return failed ? 0 : count(bytes, owner().request().copyIn(position(), source, offset, bytes));
  }

  private long count(long bytes, @Nullable Failure failure) {
    if (failure != null) {
      fail(failure);
      return 0;
    }
    moved += bytes;
    return bytes;
  }

  @Override
  public List<MemorySegment> vector(int maxBlocks, long maxBytes) {
    List<MemorySegment> blocks = new ArrayList<>();
    BaseRequest request = owner().request();
    long at = request.offset() + position();
    long left = Math.min(maxBytes, remaining());
    try {
      Data data = request.data();
      while (!failed && left > 0 && blocks.size() < maxBlocks) {
        MemorySegment block = data.blockAt(at);
        long bytes = block == null ? 0 : Math.min(left, block.byteSize());
        if (block == null || bytes == 0) {
          break;
        }
        blocks.add(block.asSlice(0, bytes));
        at += bytes;
        left -= bytes;
      }
      return blocks;
    } catch (RuntimeException | Error cause) {
      fail(Failure.ofMemory(cause));
      return List.of();
    }
  }

  @Override
  public void advance(long bytes) {
    moved += bytes;
  }

  @Override
  public void memoryFailed(RuntimeException cause) {
    fail(Failure.ofMemory(cause));
  }

  private void fail(Failure failure) {
    failed = true;
    owner().memoryFailed(failure);
  }

  @Override
  public void complete() {
    moved = length;
    takeBack();
  }

  @Override
  void takeBack() {
    requireNonNull(carrier()).pieceEnded(length, owner().isIncoming());
    owner().pieceEnded(this);
    release(Holder.COMPLETION);
  }

  @Override
  void clear() {
    owner = null;
  }
}
