package org.canele.engine.progress;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;

/** The threads that are parked on one {@link Awaitable}. */
public final class Sleepers {
  private final List<Thread> threads = new ArrayList<>(1);

  void add(Thread thread) {
    threads.add(thread);
  }

  void remove(Thread thread) {
    threads.remove(thread);
  }

  public void wakeAll() {
    for (int i = 0; i < threads.size(); i++) {
      LockSupport.unpark(threads.get(i));
    }
  }
}
