package org.canele.engine.progress;

import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.canele.core.engine.RankThreads;
import org.canele.core.engine.Waits;

/**
 * The thread that makes progress while the program is outside the library. It ticks each
 * millisecond while the program keeps calling, and otherwise arms the drivers and parks.
 */
final class ProgressThread {
  private static final long TICK_NS = 1_000_000;

  /** How long to go on polling after the last work, since the next step of a transfer is near. */
  private static final long LINGER_NS = 50_000;

  /** The most ticks to skip when the program is always found inside a call. */
  private static final int MAX_PAUSE = 4;

  private static final int SLICE_TICKS = 12;
  private static final long SECOND_NS = 1_000_000_000;

  private enum Next {
    AT_ONCE,
    NEXT_TICK,
    WHEN_WOKEN
  }

  private final Progress progress;
  private final RankThreads threads;
  final Thread thread;

  Runnable eachSecond = () -> {};
  Consumer<Throwable> afterFailure = _ -> {};
  private long lastSecondNs = System.nanoTime();

  /** Whether a waiter has polled since the last tick. It is only a hint, so it needs no lock. */
  boolean programPolled;

  /** Whether something has asked for a poll since the last tick. */
  volatile boolean pollRequested;

  private boolean ticking = true;
  private boolean programActive;
  private long graceTicks;
  private boolean transferStarted;
  private volatile boolean stopped;

  ProgressThread(Progress progress, RankThreads threads) {
    this.progress = progress;
    this.threads = threads;
    this.thread = threads.create("progress", this::run);
  }

  /** Waits for the thread's end, unless it is the caller. An interrupt stays set. */
  void awaitEnd() {
    if (!thread.equals(Thread.currentThread())) {
      Waits.joinUninterruptibly(thread);
    }
  }

  void noteActivity() {
    programActive = true;
    if (!ticking) {
      ticking = true;
      LockSupport.unpark(thread);
    }
  }

  void wakeForTransfer() {
    if (!transferStarted) {
      transferStarted = true;
      pollRequested = true;
      LockSupport.unpark(thread);
    }
  }

  void stop() {
    stopped = true;
    LockSupport.unpark(thread);
  }

  private void run() {
    try {
      tickUntilStopped();
      // Steps that came due while this thread ran another have nobody else to run them.
      progress.locked(progress::runAllSteps);
    } catch (RuntimeException | Error failure) {
      progress.fail(failure);
    }
    Throwable cause = progress.fatal;
    if (cause != null) {
      progress.fail(cause);
      stopFailedEngine(cause);
    }
  }

  private void stopFailedEngine(Throwable cause) {
    try {
      // A thread whose stack has overflowed may never unlock.
      long startNs = System.nanoTime();
      progress.unlockIfHeld();
      while (!progress.tryLock() && System.nanoTime() - startNs < SECOND_NS) {
        LockSupport.parkNanos(this, TICK_NS);
      }
      afterFailure.accept(cause);
    } finally {
      progress.sleeping.keySet().forEach(LockSupport::unpark);
    }
  }

  private void tickUntilStopped() {
    int pause = 1;
    while (!stopped && progress.fatal == null) {
      // A stray interrupt would turn every park into a spin.
      Thread.interrupted();
      progress.clock.tick();
      // A thread that holds the lock polls, or hands over as it leaves: do not disturb it.
      boolean locked = isNeeded() && progress.tryLock() && progress.fatal == null;
      Next next = locked ? tickAndUnlock() : Next.NEXT_TICK;
      // Back off, since each wake-up takes the core from the program for some microseconds.
      pause = locked ? 1 : Math.min(2 * pause, MAX_PAUSE);
      if (next == Next.NEXT_TICK) {
        LockSupport.parkNanos(this, pause * TICK_NS);
      } else if (next == Next.WHEN_WOKEN && threads.isOwnProcess()) {
        LockSupport.parkNanos(this, SECOND_NS);
      } else if (next == Next.WHEN_WOKEN) {
        LockSupport.park(this);
      }
    }
  }

  /** Tells whether to tick. A program that keeps waiting for messages polls for itself. */
  private boolean isNeeded() {
    boolean needed =
        !programPolled
            || pollRequested
            || progress.hasBursts()
            || System.nanoTime() - lastSecondNs >= SECOND_NS;
    programPolled = false;
    return needed;
  }

  /** If it throws, it keeps the lock until the engine has been marked as failed. */
  private Next tickAndUnlock() {
    pollRequested = false;
    if (System.nanoTime() - lastSecondNs >= SECOND_NS) {
      lastSecondNs = System.nanoTime();
      eachSecond.run();
    }
    Next next = tick();
    ticking = next != Next.WHEN_WOKEN;
    if (!ticking) {
      progress.workOnLeave = 1;
      progress.clock.stop();
    }
    progress.unlock();
    return next;
  }

  private Next tick() {
    // On a shared core, a program that made no call may only have been descheduled.
    int grace = progress.idle.ownCore || threads.isCooperative ? 1 : SLICE_TICKS;
    graceTicks = programActive ? grace : graceTicks - 1;
    boolean programWillReturn = graceTicks > 0 && !transferStarted && progress.parked == 0;
    forgetActivity();
    transferStarted = false;
    if (progress.hasLeader) {
      return Next.NEXT_TICK;
    }
    boolean worked = poll();
    if (programWillReturn) {
      return Next.NEXT_TICK;
    }
    if (worked) {
      linger();
    }
    if (progress.hasLeader || programActive) {
      return Next.AT_ONCE;
    }
    return progress.arm() ? Next.WHEN_WOKEN : Next.AT_ONCE;
  }

  private boolean poll() {
    boolean worked = progress.pollOnce() > 0;
    // The calls that steps make are not the program's.
    forgetActivity();
    return worked;
  }

  private void forgetActivity() {
    programActive = false;
    progress.workOnLeave = 1;
  }

  private void linger() {
    long lastWorkNs = System.nanoTime();
    while (!progress.hasLeader && !programActive && !stopped) {
      if (poll()) {
        lastWorkNs = System.nanoTime();
      } else if (System.nanoTime() - lastWorkNs < LINGER_NS) {
        progress.pause(0);
      } else {
        return;
      }
      if (progress.wanted != 0) {
        progress.stepAside();
      }
    }
  }
}
