package org.canele.engine.progress;

/** A condition that a thread waits for. Whoever makes it true wakes its sleepers. */
public interface Awaitable {
  boolean isReady();

  Sleepers sleepers();

  /** Called by the waiter before it lets go of the lock, after which other threads may act. */
  default void beforeUnlock() {}
}
