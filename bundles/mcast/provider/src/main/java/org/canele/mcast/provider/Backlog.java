package org.canele.mcast.provider;

import java.nio.ByteBuffer;
import org.canele.CaneleException;
import org.canele.CaneleException.Reason;
import org.canele.Status;
import org.canele.core.engine.Delivery;
import org.canele.core.engine.TagSpace;
import org.canele.mcast.spi.Arrivals;
import org.canele.mcast.spi.Envelope;
import org.canele.mcast.spi.Kind;
import org.canele.mcast.spi.Station;

/**
 * Bounds how many multicasts this rank keeps track of, by holding back their origins. A receive
 * cannot see a multicast that is held back, so one that waits for it in vain is failed.
 */
record Backlog(Station station) {
  /** What a multicast takes of a recipient's heap while its bytes wait above, about. */
  private static final int ENVELOPE_BYTES = 1024;

  /** Returns how many of a message's first bytes receives can see before it is received. */
  static int headerBytes(Envelope envelope) {
    return (int) Math.min(envelope.size(), TagSpace.MOST_HEADER_BYTES);
  }

  void windowFilled(Arrivals from, long number) {
    from.fullAt = number;
    freeWindow(from);
  }

  /** Lets an origin send another window, once the last one is here and there is room for more. */
  void freeWindow(Arrivals from) {
    if (from.fullAt == 0 || from.fullAt > from.latest || from.stopped) {
      return;
    }
    if (isFull()) {
      station.heldBack.add(from);
      station.setTimer();
    } else {
      station.send(
          from.root, Kind.WINDOW_FREE.message(from.origin, Long.BYTES).putLong(from.fullAt));
      from.fullAt = 0;
    }
  }

  void relayEnded() {
    station.relayEnded();
    station.stalled = false;
    while (!isFull() && !station.heldBack.isEmpty()) {
      freeWindow(station.heldBack.removeFirst());
    }
  }

  private boolean isFull() {
    return station.relays() > station.room.maxMessageBytes / 2 / ENVELOPE_BYTES;
  }

  void timedOut() {
    if (station.heldBack.isEmpty()) {
      return;
    }
    if (station.stalled) {
      // A probe or a loop of tests may be what waits, and neither can be failed.
      station.engine.warnOnce("multicasts held back", cause(station.heldBack.getFirst()));
      if (isProgramStuck()) {
        station.heldBack.forEach(from -> listHeld(from, 0));
      }
    }
    station.stalled = true;
    station.setTimer();
  }

  private boolean isProgramStuck() {
    return station.stalled && station.engine.waitingTime().compareTo(station.stallTime) >= 0;
  }

  private void listHeld(Arrivals from, long after) {
    station.send(from.root, Kind.LIST_HELD.message(from.origin, Long.BYTES).putLong(after));
  }

  /**
   * Puts each multicast that is held back before the receives, and takes it away at once, which
   * fails a receive that has matched. The multicast itself stays with its origin.
   */
  void failReceivesOf(Arrivals from, ByteBuffer held) {
    if (!held.hasRemaining() || !isProgramStuck()) {
      return;
    }
    CaneleException failure =
        new CaneleException(Reason.LIMIT, "its multicast cannot come: " + cause(from));
    long last = 0;
    while (held.hasRemaining()) {
      Envelope envelope = Envelope.read(held);
      byte[] header = new byte[headerBytes(envelope)];
      held.get(header);
      Status status = new Status(from.root, envelope.tag(), envelope.size());
      station.engine.announce(envelope.channel(), 0, status, header, new Unheard()).finish(failure);
      last = envelope.number();
    }
    listHeld(from, last);
  }

  private String cause(Arrivals from) {
    return ("this rank keeps track of %d multicasts that it has no room for, and later ones wait at rank"
            + " %d until some are received. Receive them in the order in which they were sent, or"
            + " give this rank a larger heap")
        .formatted(station.relays(), from.root);
  }

  private static final class Unheard implements Delivery.Listener {
    @Override
    public void wanted() {
      // The receive has been failed by now.
    }

    @Override
    public void ended() {
      // The delivery held nothing.
    }
  }
}
