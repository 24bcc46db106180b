package org.canele.onesided.spi;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.canele.CaneleException;
import org.canele.CaneleException.Reason;
import org.canele.Status;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Operation;
import org.canele.onesided.Inbox;
import org.jspecify.annotations.Nullable;

/** A bounded lock-free queue that steps fill, and whose waiters drive the engine. */
public final class Mailbox<T> implements Inbox<T> {
  private static final Status RUNG = new Status(0, 0, 0);

  private final Engine engine;
  private final String name;
  private final int capacity;
  private final Queue<T> entries = new ConcurrentLinkedQueue<>();
  private final AtomicInteger count = new AtomicInteger();

  /** What waiters wait for. It is replaced only once it has been rung. */
  private final AtomicReference<@Nullable Operation> bell = new AtomicReference<>();

  private volatile boolean closed;

  /** Makes an empty queue, which messages call {@code name}. */
  public Mailbox(Engine engine, String name, int capacity) {
    this.engine = engine;
    this.name = name;
    this.capacity = capacity;
  }

  /** Tells whether nothing more should be added. */
  public boolean isFull() {
    return count.get() >= capacity;
  }

  /** Adds an entry, full or not. */
  public void add(T entry) {
    count.incrementAndGet();
    entries.add(entry);
    ring();
  }

  /** Has waiters fail once they have taken what is here. Nothing may be added afterwards. */
  public void close() {
    closed = true;
    ring();
  }

  private void ring() {
    Operation waited = bell.getAndSet(null);
    if (waited != null) {
      waited.succeed(RUNG);
    }
  }

  @Override
  public Optional<T> poll() {
    T entry = next();
    if (entry == null) {
      bell().test();
      entry = next();
    }
    return Optional.ofNullable(entry);
  }

  @Override
  public Optional<T> poll(Duration timeout) throws InterruptedException {
    long timeoutNs = NANOSECONDS.convert(timeout);
    return timeoutNs <= 0 ? poll() : Optional.ofNullable(await(timeoutNs));
  }

  @Override
  public T take() throws InterruptedException {
    return requireNonNull(await(Long.MAX_VALUE));
  }

  private @Nullable T await(long timeoutNs) throws InterruptedException {
    long startNs = System.nanoTime();
    for (long leftNs = timeoutNs; leftNs > 0; leftNs = timeoutNs - (System.nanoTime() - startNs)) {
      // The bell comes first, so that an entry added after the look rings it.
      Operation waited = bell();
      T entry = next();
      if (entry != null) {
        return entry;
      }
      engine.awaitAny(List.of(waited), timeoutNs == Long.MAX_VALUE ? timeoutNs : leftNs);
    }
    return next();
  }

  private Operation bell() {
    return requireNonNull(
        bell.updateAndGet(old -> old != null ? old : engine.steps().newOperation(name)));
  }

  private @Nullable T next() {
    boolean wasClosed = closed;
    T entry = entries.poll();
    if (entry != null) {
      count.decrementAndGet();
    } else if (wasClosed) {
      throw new CaneleException(
          Reason.CLOSED, "rank " + engine.rank() + ": " + name + " is closed");
    }
    return entry;
  }

  @Override
  public String toString() {
    return name + ", which holds at most " + capacity + " entries";
  }
}
