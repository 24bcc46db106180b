package org.canele.engine.packet;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import org.canele.Data;
import org.canele.MemorySpace;
import org.canele.engine.request.BaseRequest;
import org.canele.engine.request.Failure;
import org.canele.engine.space.Staging;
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
  private boolean completed;
  private byte[] readyBytes = Control.NO_BYTES;
  private @Nullable Object prefetchResult;
  private @Nullable Runnable onRelease;

  Piece(Pool<Piece> pool) {
    super(pool);
  }

  /** Sets the range of the owner's message. */
  void cover(Owner owner, long start, long length) {
    owner.request().stage();
    this.owner = owner;
    this.start = start;
    this.length = length;
    this.moved = 0;
    this.failed = false;
    this.completed = false;
  }

  public Owner owner() {
    return requireNonNull(owner, "the piece has been given back");
  }

  @Override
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
  public @Nullable MemorySpace space() {
    return owner().request().memory() instanceof Staging staging ? staging.space() : null;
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
    try {
      owner().memoryFailed(failure);
    } catch (LinkageError ours) {
      throw new EngineError(ours);
    }
  }

  @Override
  public void setReadyBytes(byte[] bytes) {
    if (bytes.length > MOST_READY_BYTES) {
      throw new IllegalArgumentException(
          "a request for a piece has room for " + MOST_READY_BYTES + " bytes, not " + bytes.length);
    }
    readyBytes = bytes.length == 0 ? Control.NO_BYTES : bytes.clone();
  }

  @Override
  public byte[] readyBytes() {
    return readyBytes;
  }

  @Override
  public void prefetched(@Nullable Object result, @Nullable Runnable release) {
    if (!isHeldBy(Holder.PREFETCH)) {
      throw wrongKind();
    }
    prefetchResult = result;
    onRelease = release;
    takeBack();
  }

  @Override
  public @Nullable Object prefetchResult() {
    return prefetchResult;
  }

  public void setPrefetchResult(@Nullable Object result) {
    prefetchResult = result;
  }

  /** Tells a piece that its driver has finished from one that a closing rail gave back. */
  public boolean isCompleted() {
    return completed;
  }

  @Override
  public void complete() {
    completed = true;
    moved = length;
    takeBack();
  }

  @Override
  void takeBack() {
    try {
      requireNonNull(carrier()).pieceEnded(this);
      owner().pieceEnded(this);
    } catch (LinkageError ours) {
      throw new EngineError(ours);
    }
    release(Holder.COMPLETION);
  }

  @Override
  void clear() {
    owner = null;
    readyBytes = Control.NO_BYTES;
    prefetchResult = null;
    Runnable action = onRelease;
    if (action != null) {
      onRelease = null;
      action.run();
    }
  }
}
