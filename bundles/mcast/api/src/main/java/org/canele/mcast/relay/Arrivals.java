package org.canele.mcast.relay;

import java.nio.ByteBuffer;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SequencedSet;

/**
 * One origin's multicasts at this rank. It puts them back in order, since they take different
 * trees, and knows a second copy. It runs in the engine's steps.
 */
final class Arrivals {
  final int root;

  /** Those that have no memory here yet, oldest first. */
  final SequencedSet<Relay> withoutRoom = new LinkedHashSet<>();

  /** The memory that this origin's messages take. */
  long heldBytes;

  private final Station station;
  private final long origin;
  private final Map<Long, Relay> unanswered = new HashMap<>();
  private final Queue<Relay> early = new PriorityQueue<>(Comparator.comparingLong(Relay::number));
  private long latest;
  private long settled;
  private long askedAbout;

  /** The last number of the origin's full window, or 0 if the origin waits for no word of it. */
  private long fullAt;

  private boolean stopped;

  Arrivals(Station station, int root, long origin) {
    this.station = station;
    this.root = root;
    this.origin = origin;
  }

  void add(Relay.Source source, Envelope envelope, ByteBuffer firstBytes) {
    Relay known = unanswered.get(envelope.number());
    if (known != null || envelope.number() <= latest) {
      // The rank above took another for dead, and cannot know whom that one had served.
      station.send(source.rank(), Kind.BYPASS.message(source.hop(), 0));
      if (known != null) {
        known.add(source);
      } else {
        station.send(source.rank(), Kind.DONE.message(source.hop(), 0));
      }
      return;
    }
    Relay relay = new Relay(station, this, source, envelope, firstBytes);
    unanswered.put(envelope.number(), relay);
    early.add(relay);
    station.relayBegan();
    relay.start(firstBytes);
    announceInOrder();
  }

  void answered(Relay relay) {
    unanswered.remove(relay.number());
    station.relayEnded();
  }

  List<Relay> unanswered() {
    return List.copyOf(unanswered.values());
  }

  boolean hasStopped() {
    return stopped;
  }

  /** Asks the root to say when the multicasts up to this number can no longer come. */
  void ask(long number) {
    if (number != askedAbout) {
      askedAbout = number;
      station.send(root, Kind.ASK.message(origin, Long.BYTES).putLong(number));
    }
  }

  void windowFilled(long number) {
    fullAt = number;
    freeWindow();
  }

  /** Lets the origin send another window, once the last one is here and there is room for more. */
  void freeWindow() {
    if (fullAt != 0 && fullAt <= latest && !stopped && station.admitsEnvelopes(this)) {
      station.send(root, Kind.WINDOW_FREE.message(origin, Long.BYTES).putLong(fullAt));
      fullAt = 0;
    }
  }

  void settle(long number) {
    settled = Math.max(settled, number);
    Relay relay = unanswered.get(number);
    if (relay != null) {
      relay.giveUp("the rank that passed it on has gone");
    }
    announceInOrder();
  }

  /** The origin has stopped, so nobody will send again what is missing. */
  void stop() {
    stopped = true;
    announceInOrder();
    unanswered().forEach(Relay::advance);
  }

  void announceInOrder() {
    while (!early.isEmpty()) {
      Relay next = early.element();
      if (next.after() <= Math.max(latest, settled)) {
        latest = Math.max(latest, next.number());
        early.remove().announce();
        freeWindow();
      } else if (stopped || station.isEnding()) {
        early.remove().skip();
      } else {
        // The earlier one is nearly always on its way, but a predecessor here may have had it.
        ask(next.after());
        return;
      }
    }
  }
}
