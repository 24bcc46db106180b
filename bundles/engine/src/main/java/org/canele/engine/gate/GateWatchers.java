package org.canele.engine.gate;

import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.canele.GateListener;
import org.canele.engine.progress.Threads;

/** The programs' listeners, which are told off the lock when a gate opens or closes. */
final class GateWatchers {
  private final List<GateListener> listeners = new CopyOnWriteArrayList<>();
  private final Threads threads;

  GateWatchers(Threads threads) {
    this.threads = threads;
  }

  void add(GateListener listener, List<Integer> open) {
    listeners.add(listener);
    open.forEach(peer -> tell(listener, () -> listener.opened(peer)));
  }

  /** News that is still queued when its listener is removed is dropped: the program may be gone. */
  private void tell(GateListener listener, Runnable news) {
    threads.callBack(
        () -> {
          if (listeners.contains(listener)) {
            news.run();
          }
        });
  }

  void remove(GateListener listener) {
    listeners.remove(listener);
  }

  void opened(int peer) {
    listeners.forEach(listener -> tell(listener, () -> listener.opened(peer)));
  }

  void closed(int peer, String cause) {
    listeners.forEach(listener -> tell(listener, () -> listener.closed(peer, cause)));
  }
}
