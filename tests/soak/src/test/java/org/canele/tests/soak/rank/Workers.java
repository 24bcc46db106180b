package org.canele.tests.soak.rank;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** Threads that repeat a step until they are told to stop. A failure ends the process. */
final class Workers {
  interface Step {
    void run() throws InterruptedException;
  }

  private final List<Thread> threads = new CopyOnWriteArrayList<>();
  private volatile boolean stopping;
  private volatile boolean dismissed;

  void repeat(Step step) {
    repeat(Thread.ofPlatform().daemon(), step);
  }

  void repeat(Thread.Builder builder, Step step) {
    threads.add(builder.start(() -> loop(step)));
  }

  void finish() {
    stopping = true;
  }

  /** From now on a failure is none: a peer that finishes first fails the receives that name it. */
  void dismiss() {
    dismissed = true;
  }

  boolean haveEnded() {
    return threads.stream().noneMatch(Thread::isAlive);
  }

  private void loop(Step step) {
    try {
      while (!stopping) {
        step.run();
      }
    } catch (InterruptedException | RuntimeException | Error failure) {
      if (!dismissed) {
        failure.printStackTrace();
        Runtime.getRuntime().halt(1);
      }
    }
  }
}
