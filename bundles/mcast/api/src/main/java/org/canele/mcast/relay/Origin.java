package org.canele.mcast.relay;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Queue;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ThreadLocalRandom;
import org.canele.CaneleException;
import org.canele.CaneleException.Reason;
import org.canele.Status;
import org.canele.core.engine.Operation;
import org.canele.mcast.relay.Envelope.Stop;
import org.canele.mcast.spi.Branch;

/** The multicasts that start at this rank. It runs in the engine's steps. */
final class Origin {
  private static final int MAX_RANKS_NAMED = 20;

  /**
   * All senders together send a rank so many envelopes before they must ask whether it can keep
   * more.
   */
  private static final int MAX_ENVELOPES = 4096;

  private static final int MIN_WINDOW = 4;

  private final long id = ThreadLocalRandom.current().nextLong();
  private final Station station;
  private final Map<Integer, Recipient> recipients = new HashMap<>();
  private final Set<Send> unfinished = new LinkedHashSet<>();

  /** How many multicasts may be on their way to one recipient. */
  private final int window;

  private long count;

  /** The multicasts to one rank that have not ended. */
  private static final class Recipient {
    final NavigableSet<Long> numbers = new TreeSet<>();

    /** Those that are under way, and that it has not said it can keep. */
    final NavigableSet<Long> window = new TreeSet<>();

    /** The last number of the window as it was last said to be full. */
    long fullAt;

    /** Those that wait for a place in the window. */
    final Queue<Send> waiting = new ArrayDeque<>();

    /** The numbers that it has asked about. */
    final NavigableSet<Long> asked = new TreeSet<>();
  }

  private static final class Send {
    final Envelope envelope;
    final MemorySegment payload;
    final Operation operation;

    /** The recipients whose window it waits for. */
    int blocked;

    Send(Envelope envelope, MemorySegment payload, Operation operation) {
      this.envelope = envelope;
      this.payload = payload;
      this.operation = operation;
    }

    List<Stop> recipients() {
      return envelope.stops().subList(1, envelope.stops().size());
    }
  }

  Origin(Station station) {
    this.station = station;
    this.window = Math.max(MIN_WINDOW, MAX_ENVELOPES / station.engine.size());
  }

  boolean isIdle() {
    return unfinished.isEmpty();
  }

  void send(
      String channel,
      long opening,
      long tag,
      MemorySegment payload,
      List<Branch> tree,
      Operation request) {
    int root = station.engine.rank();
    List<Stop> stops = new ArrayList<>(List.of(new Stop(root, 0, 0)));
    tree.forEach(branch -> flatten(branch, stops));
    Envelope envelope =
        new Envelope(root, id, ++count, tag, payload.byteSize(), opening, channel, stops);
    Send send = new Send(envelope, payload, request);
    unfinished.add(send);
    for (Stop stop : send.recipients()) {
      Recipient recipient = recipient(stop.rank());
      recipient.numbers.add(count);
      if (recipient.window.size() < window) {
        recipient.window.add(count);
      } else {
        recipient.waiting.add(send);
        send.blocked++;
        sayIfFull(stop.rank(), recipient);
      }
    }
    startUnlessBlocked(send);
  }

  private void flatten(Branch branch, List<Stop> stops) {
    int at = stops.size();
    NavigableSet<Long> earlier = recipient(branch.rank()).numbers;
    long after = earlier.isEmpty() ? 0 : earlier.last();
    stops.add(new Stop(branch.rank(), 0, 0));
    branch.below().forEach(next -> flatten(next, stops));
    stops.set(at, new Stop(branch.rank(), stops.size() - at - 1, after));
  }

  private void startUnlessBlocked(Send send) {
    if (send.blocked == 0) {
      new Fanout(station.hops, send.payload, missed -> end(send, missed))
          .pass(send.envelope.branches());
    }
  }

  /** The program may want a multicast that waits here before those in the window. */
  private void sayIfFull(int rank, Recipient recipient) {
    if (!recipient.waiting.isEmpty() && !recipient.window.contains(recipient.fullAt)) {
      recipient.fullAt = recipient.window.last();
      station.send(rank, Kind.WINDOW_FULL.message(id, Long.BYTES).putLong(recipient.fullAt));
    }
  }

  /** A recipient keeps the envelopes up to {@code number} at its own cost. */
  void windowFreed(int rank, long origin, long number) {
    if (origin == id) {
      Recipient recipient = recipient(rank);
      recipient.window.headSet(number, true).clear();
      fillWindow(rank, recipient);
    }
  }

  private void fillWindow(int rank, Recipient recipient) {
    while (recipient.window.size() < window && !recipient.waiting.isEmpty()) {
      Send next = recipient.waiting.remove();
      recipient.window.add(next.envelope.number());
      next.blocked--;
      startUnlessBlocked(next);
    }
    sayIfFull(rank, recipient);
  }

  /** A recipient lacks a multicast, and wants to hear if it should stop waiting for it. */
  void asked(int rank, long origin, long number) {
    if (origin == id) {
      recipient(rank).asked.add(number);
      answer(rank);
    } else {
      station.send(rank, Kind.UNKNOWN_ORIGIN.message(origin, 0));
    }
  }

  private void answer(int rank) {
    Recipient recipient = recipient(rank);
    long oldest = recipient.numbers.isEmpty() ? Long.MAX_VALUE : recipient.numbers.first();
    Long settled = recipient.asked.lower(oldest);
    if (settled != null) {
      recipient.asked.headSet(oldest).clear();
      station.send(rank, Kind.SETTLED.message(id, Long.BYTES).putLong(settled));
    }
  }

  private void end(Send send, SortedSet<Integer> missed) {
    if (!unfinished.remove(send)) {
      return;
    }
    Envelope envelope = send.envelope;
    if (missed.isEmpty()) {
      send.operation.succeed(new Status(envelope.root(), envelope.tag(), envelope.size()));
    } else {
      send.operation.fail(new CaneleException(Reason.PEER_GONE, describe(missed)));
    }
    for (Stop stop : send.recipients()) {
      Recipient recipient = requireNonNull(recipients.get(stop.rank()));
      recipient.numbers.remove(envelope.number());
      answer(stop.rank());
      recipient.window.remove(envelope.number());
      fillWindow(stop.rank(), recipient);
    }
  }

  private static String describe(SortedSet<Integer> missed) {
    return "it did not reach the ranks %s%s, which have gone or have stopped receiving"
        .formatted(
            missed.stream().limit(MAX_RANKS_NAMED).toList(),
            missed.size() > MAX_RANKS_NAMED ? " and others" : "");
  }

  /** Fails the multicasts that have not ended. */
  void stop() {
    unfinished.forEach(send -> send.operation.fail(Station.stopped()));
    unfinished.clear();
  }

  private Recipient recipient(int rank) {
    return recipients.computeIfAbsent(rank, _ -> new Recipient());
  }
}
