package org.canele.control.link;

import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.canele.control.io.Backoff;
import org.canele.control.io.Daemons;
import org.jspecify.annotations.Nullable;

/** Keeps trying to deliver each peer's newest advert. A peer has a thread only while one waits. */
final class Outbox {
  private final Delivery delivery;
  private final Map<Integer, Advert> waiting = new HashMap<>();
  private final Map<Integer, Thread> couriers = new HashMap<>();
  private boolean closed;

  /** One attempt, which returns once the peer has the advert or no longer needs it. */
  @FunctionalInterface
  interface Delivery {
    void attempt(int peer, Advert advert) throws IOException, InterruptedException;
  }

  Outbox(Delivery delivery) {
    this.delivery = delivery;
  }

  synchronized void post(int peer, Advert advert) {
    if (!closed) {
      waiting.merge(peer, advert, (old, fresh) -> old.number() < fresh.number() ? fresh : old);
      couriers.computeIfAbsent(peer, _ -> Daemons.start("advertise", () -> carry(peer)));
    }
  }

  synchronized void abandon(int peer) {
    waiting.remove(peer);
    Thread courier = couriers.remove(peer);
    if (courier != null) {
      courier.interrupt();
    }
  }

  synchronized void close() {
    closed = true;
    waiting.clear();
    couriers.values().forEach(Thread::interrupt);
  }

  private void carry(int peer) {
    Backoff backoff = new Backoff();
    try {
      for (Advert advert = next(peer); advert != null; advert = next(peer)) {
        try {
          delivery.attempt(peer, advert);
          delivered(peer, advert);
        } catch (IOException notYet) {
          backoff.pause();
        }
      }
    } catch (InterruptedException abandoned) {
      // The peer has ended or the link is closed.
    }
  }

  private synchronized @Nullable Advert next(int peer) {
    Advert advert = waiting.get(peer);
    if (advert == null) {
      couriers.remove(peer);
    }
    return advert;
  }

  private synchronized void delivered(int peer, Advert advert) {
    Advert newest = waiting.get(peer);
    if (newest != null && newest.number() == advert.number()) {
      waiting.remove(peer);
    }
  }
}
