package org.canele.engine.progress;

import java.util.ArrayDeque;
import java.util.Queue;
import org.canele.CaneleException;

/** The steps of interfaces that are due. One thread at a time runs them, without the lock. */
final class StepQueue {
  private final Queue<Runnable> due = new ArrayDeque<>();
  private final EngineLock lock;
  private final Backlog backlog;

  private boolean running;

  /** Whether steps are due, and no other call is running them. */
  boolean runnable;

  StepQueue(EngineLock lock, Backlog backlog) {
    this.lock = lock;
    this.backlog = backlog;
  }

  void add(Runnable step) {
    due.add(step);
    runnable = !running;
  }

  /** Runs the steps that are due now, and not those that they add. Returns their number. */
  int run() {
    if (!runnable) {
      return 0;
    }
    running = true;
    runnable = false;
    int count = due.size();
    try {
      for (int i = 0; i < count; i++) {
        runUnlocked(due.remove());
      }
    } finally {
      running = false;
      runnable = !due.isEmpty();
    }
    backlog.endBursts();
    return count;
  }

  private void runUnlocked(Runnable step) {
    lock.unlock();
    try {
      step.run();
    } catch (CaneleException failure) {
      // A step may be due as its channel or the engine closes.
      if (failure.reason() != CaneleException.Reason.CLOSED) {
        lock.fatal = failure;
      }
    } catch (RuntimeException | Error failure) {
      // The protocol has lost a step, and whoever waits for it would wait for ever.
      lock.fatal = failure;
    } finally {
      lock.enter();
    }
  }
}
