package org.canele.engine.progress;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

/**
 * The engine's one lock. A thread that polls keeps it from one poll to the next, so that a blocking
 * call locks once, and steps aside when another thread asks for it.
 *
 * <p>Unlocking is a plain store, with no fence and nobody to wake (benchmark rate). That works
 * because contenders queue among themselves, and the first of them watches the lock.
 */
@SuppressWarnings("ThreadPriorityCheck") // The thread that is waited for may need this very core.
public final class EngineLock {
  private static final long NOBODY = 0;
  private static final int SPINS = 200;
  private static final int YIELDS = 50;
  private static final long NAP_NS = 50_000;

  private static final VarHandle OWNER = Fields.handle(MethodHandles.lookup(), "owner", long.class);

  /** The holder's thread id. */
  private volatile long owner;

  private final AtomicInteger contenders = new AtomicInteger();
  private final ReentrantLock queue = new ReentrantLock();

  public void lock() {
    if (!tryLock()) {
      contend();
    }
  }

  public boolean tryLock() {
    return OWNER.compareAndSet(this, NOBODY, Thread.currentThread().threadId());
  }

  public void unlock() {
    OWNER.setRelease(this, NOBODY);
  }

  private void contend() {
    Thread self = Thread.currentThread();
    if (owner == self.threadId()) {
      throw new IllegalStateException(
          "Canele was called from code that it runs under its lock: a Data, driver or strategy");
    }
    contenders.incrementAndGet();
    queue.lock();
    try {
      for (long i = 0; owner != NOBODY || !tryLock(); i++) {
        if (i < SPINS) {
          Thread.onSpinWait();
        } else if (i < SPINS + YIELDS && !self.isVirtual()) {
          Thread.yield();
        } else {
          LockSupport.parkNanos(this, NAP_NS);
        }
      }
    } finally {
      queue.unlock();
      contenders.decrementAndGet();
    }
  }

  /** Tells whether another thread is waiting for the lock. */
  public boolean isWanted() {
    return contenders.get() > 0;
  }

  /** Unlocks, gives the threads that want the lock a fair chance at it, and locks again. */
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
  void yieldCore() {
    unlock();
    Thread.yield();
    lock();
  }
}
