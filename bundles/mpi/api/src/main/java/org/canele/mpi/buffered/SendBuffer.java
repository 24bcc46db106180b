package org.canele.mpi.buffered;

import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.IntStream;
import org.canele.CaneleException;
import org.canele.CompletionQueue;
import org.canele.Request;
import org.canele.core.engine.Engine;
import org.canele.core.engine.SharedBlock;
import org.canele.core.engine.TagSpace;
import org.canele.core.engine.Waits;
import org.canele.core.memory.Memory;
import org.canele.mpi.error.ErrorClass;
import org.canele.mpi.error.MpiError;
import org.jspecify.annotations.Nullable;

/**
 * An attached buffer. Receivers cannot reach a program's array, so that gives only the size, and
 * the messages lie in a block of the engine's. Any thread may call any method.
 *
 * <pre>
 * | payloads: the program's capacity | padding | "buffer used" flags, 4 bytes for each id |
 * </pre>
 */
public final class SendBuffer {
  private static final int CACHE_LINE = 128;

  private final Engine engine;
  private final Object attached;
  private final long capacity;
  private final long flagsOffset;
  private final SharedBlock block;
  private final BufferManager manager;

  /** By id; null once the message has been seen to end. */
  private final List<@Nullable Request> offers = new ArrayList<>();

  /** The ids of the offers that {@link #ended} has yet to be given. */
  private final IdList unwatched = new IdList();

  /** The ids of the offers that it has been given, and that have not been seen to end. */
  private final Map<Request, Integer> watched = new HashMap<>();

  private final CompletionQueue ended;
  private @Nullable CaneleException firstFailure;
  private long flagReads;
  private boolean closed;

  /** Makes room for {@code capacity} bytes, in place of the program's {@code attached}. */
  public SendBuffer(Engine engine, Object attached, long capacity) {
    this.engine = engine;
    this.attached = attached;
    this.capacity = capacity;
    this.flagsOffset = (capacity / CACHE_LINE + 1) * CACHE_LINE;
    this.block = engine.allocate(flagOffset(BufferManager.mostMessages(capacity)));
    this.ended = engine.newCompletionQueue();
    this.manager = new BufferManager(capacity, this::isUsed, this::nextFetched);
  }

  /** Returns what the program attached. */
  public Object attached() {
    return attached;
  }

  /** Copies the first {@code size} bytes of {@code memory} and offers them, without waiting. */
  public synchronized void send(TagSpace space, int peer, long tag, Object memory, long size) {
    int id = closed ? BufferManager.NO_ROOM : manager.allocate(size);
    if (id == BufferManager.NO_ROOM) {
      throw noRoom(size);
    }
    if (id == offers.size()) {
      offers.add(null);
    }
    long address = manager.address(id);
    try {
      Memory.copyOut(memory, 0, block.segment(), address, size);
    } catch (IllegalStateException | WrongThreadException unreachable) {
      throw new MpiError(
          ErrorClass.BUFFER, "buf cannot be read: " + unreachable.getMessage(), unreachable);
    }
    block.segment().set(JAVA_INT, flagOffset(id), 1);
    offers.set(id, space.offer(peer, tag, block, address, size, flagOffset(id), 0));
    unwatched.insert(id, IdList.NONE);
  }

  /**
   * Returns a message whose receiver has said that it is fetched. That costs two short messages, so
   * receivers are asked only about those that wait when the buffer is short of room.
   */
  private int nextFetched() {
    for (int id = unwatched.first(); id != IdList.NONE; id = unwatched.first()) {
      Request offer = requireNonNull(offers.get(id));
      unwatched.remove(id);
      watched.put(offer, id);
      ended.add(offer);
    }
    for (Optional<Request> offer = ended.poll(); offer.isPresent(); offer = ended.poll()) {
      Integer id = watched.get(offer.get());
      if (id != null) {
        settle(id);
        return id;
      }
    }
    return BufferManager.NO_NEWS;
  }

  private MpiError noRoom(long size) {
    return ErrorClass.BUFFER.error(
        closed
            ? "the buffer has been detached"
            : "the attached buffer of %s bytes has no room for %s more and BSEND_OVERHEAD; it holds %s messages not yet received"
                .formatted(
                    capacity, size, Arrays.stream(manager.linked()).filter(this::isUsed).count()));
  }

  /** Testing an offer reads its flag; one that has failed is over with its flag still set. */
  private boolean isUsed(int id) {
    flagReads++;
    Request offer = offers.get(id);
    if (offer != null && !offer.test()) {
      return true;
    }
    settle(id);
    return false;
  }

  /** The send's own call has long returned, so a failure fails the job. */
  private void settle(int id) {
    Request offer = offers.set(id, null);
    if (offer != null && (watched.isEmpty() || watched.remove(offer) == null)) {
      unwatched.remove(id);
    }
    CaneleException failure = offer == null ? null : Waits.failureOf(offer);
    if (failure != null) {
      engine.unreadFailures().report(failure);
      firstFailure = firstFailure == null ? failure : firstFailure;
    }
  }

  /** Returns how many flags have been read, which is the measure of the allocator's work. */
  public synchronized long flagReads() {
    return flagReads;
  }

  /** Returns the flag of each message that is linked, in the order of their addresses. */
  public synchronized List<Boolean> flags() {
    return Arrays.stream(manager.linked())
        .mapToObj(
            id -> (int) JAVA_INT.varHandle().getVolatile(block.segment(), flagOffset(id)) != 0)
        .toList();
  }

  /**
   * Waits until every message has been fetched, and frees the memory.
   *
   * @throws CaneleException if one could not be delivered
   */
  public void drain() {
    synchronized (this) {
      closed = true;
    }
    for (int id = 0; id < offers.size(); id++) {
      settle(id);
    }
    block.close();
    if (firstFailure != null) {
      throw firstFailure;
    }
  }

  /**
   * Waits for the messages that have matched, when no more receives will be posted. If one has not,
   * it and those that are left are lost.
   */
  public synchronized void finish() {
    if (closed) {
      return;
    }
    closed = true;
    for (int id = 0; id < offers.size(); id++) {
      Request offer = offers.get(id);
      if (offer != null && !offer.test() && offer.cancel()) {
        offers.set(id, null);
        long others = IntStream.range(id, offers.size()).filter(this::isUsed).count();
        engine.unreadFailures().report(neverReceived(offer, others));
        return;
      }
      settle(id);
    }
  }

  private CaneleException neverReceived(Request offer, long others) {
    return new CaneleException(
        CaneleException.Reason.REFUSED,
        "rank %s: %s was buffered and never received%s"
            .formatted(engine.rank(), offer, others == 0 ? "" : ", nor were " + others + " more"));
  }

  /**
   * Frees the memory once the engine has let go of it, without waiting.
   *
   * @param finished whether {@link #finish} has accounted for the messages that are left
   */
  public synchronized void release(boolean finished) {
    closed = true;
    List<Request> left = offers.stream().filter(Objects::nonNull).toList();
    engine
        .steps()
        .after(
            left,
            () -> {
              if (!finished) {
                IntStream.range(0, offers.size()).forEach(this::settle);
              }
              block.close();
            });
  }

  private long flagOffset(int id) {
    return flagsOffset + (long) Integer.BYTES * id;
  }
}
