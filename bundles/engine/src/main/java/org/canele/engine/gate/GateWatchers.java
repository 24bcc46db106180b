package org.canele.engine.gate;

import java.util.ArrayList;
import java.util.List;
import org.canele.GateListener;
import org.canele.engine.progress.Threads;

/** The programs' listeners, which are told off the lock when a gate opens or closes. */
final class GateWatchers {
  private final List<GateListener> listeners = new ArrayList<>();
  private final Threads threads;

  GateWatchers(Threads threads) {
    this.threads = threads;
  }

  void add(GateListener listener, List<Integer> open) {
    listeners.add(listener);
    open.forEach(peer -> threads.callBack(() -> listener.opened(peer)));
  }

  void remove(GateListener listener) {
    listeners.remove(listener);
  }

  void opened(int peer) {
    listeners.forEach(listener -> threads.callBack(() -> listener.opened(peer)));
  }

  void closed(int peer, String cause) {
    listeners.forEach(listener -> threads.callBack(() -> listener.closed(peer, cause)));
  }
}
