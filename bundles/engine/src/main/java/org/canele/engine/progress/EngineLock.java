package org.canele.engine.progress;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The engine's one lock. A thread that polls keeps it from one poll to the next, so that a blocking
 * call locks once, and steps aside when another thread asks for it.
 */
public final class EngineLock {
  private static final int SPINS = 200;
  private static final int YIELDS = 50;

  private final ReentrantLock lock = new ReentrantLock();
  private final AtomicInteger contenders = new AtomicInteger();

  public void lock() {
    if (lock.isHeldByCurrentThread()) {
      throw new IllegalStateException(
          "Canele was called from code that it runs under its lock: a Data, driver or strategy");
    }
    if (!lock.tryLock()) {
      contend();
    }
  }

  @SuppressWarnings("LockNotBeforeTry") // The caller unlocks.
  private void contend() {
    contenders.incrementAndGet();
    try {
      // Holders are brief, and parking would cost far more than these spins.
      for (int i = 0; i < SPINS; i++) {
        Thread.onSpinWait();
        if (!lock.isLocked() && lock.tryLock()) {
          return;
        }
      }
      lock.lock();
    } finally {
      contenders.decrementAndGet();
    }
  }

  public boolean tryLock() {
    return lock.tryLock();
  }

  public void unlock() {
    lock.unlock();
  }

  /** Tells whether another thread is waiting for the lock. */
  public boolean isWanted() {
    return contenders.get() > 0;
  }

  /** Unlocks, gives the threads that want the lock a fair chance at it, and locks again. */
  @SuppressWarnings("ThreadPriorityCheck") // The contender may be waiting for this very core.
  public void stepAside() {
    unlock();
    for (int i = 0; i < SPINS + YIELDS && isWanted(); i++) {
      if (i < SPINS) {
        Thread.onSpinWait();
      } else {
        Thread.yield();
      }
    }
    lock();
  }

  /** Offers the core to other threads, without the lock. */
  @SuppressWarnings("ThreadPriorityCheck") // Ranks may share cores.
  void yieldCore() {
    unlock();
    Thread.yield();
    lock();
  }
}
