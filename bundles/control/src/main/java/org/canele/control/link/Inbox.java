package org.canele.control.link;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.canele.core.job.ControlLink.Listener;
import org.jspecify.annotations.Nullable;

/** The newest word of each peer. The listener is called under the lock, which keeps the order. */
final class Inbox {
  private final Map<Integer, Advert> newest = new LinkedHashMap<>();
  private final Map<Integer, String> ends = new ConcurrentHashMap<>();
  private @Nullable Listener listener;

  synchronized void listen(Listener newListener) {
    listener = newListener;
    newest.forEach((peer, advert) -> newListener.advertised(peer, advert.addresses()));
    ends.forEach(newListener::ended);
  }

  synchronized void advertised(int peer, Advert advert) {
    Advert last = newest.get(peer);
    if (last != null && last.incarnation() != advert.incarnation()) {
      ended(peer, "has been restarted");
    } else if (!hasEnded(peer) && (last == null || last.number() < advert.number())) {
      newest.put(peer, advert);
      if (listener != null) {
        listener.advertised(peer, advert.addresses());
      }
    }
  }

  synchronized void ended(int peer, String cause) {
    if (ends.putIfAbsent(peer, cause) == null && listener != null) {
      listener.ended(peer, cause);
    }
  }

  /** Takes no lock, so the listener's own callers may ask. */
  boolean hasEnded(int peer) {
    return ends.containsKey(peer);
  }
}
