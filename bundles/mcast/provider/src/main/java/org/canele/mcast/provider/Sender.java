package org.canele.mcast.provider;

import static java.util.Objects.requireNonNull;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableSet;
import java.util.SortedSet;
import org.canele.CaneleException;
import org.canele.CaneleException.Reason;
import org.canele.Status;
import org.canele.mcast.spi.Branch;
import org.canele.mcast.spi.Envelope;
import org.canele.mcast.spi.Envelope.Stop;
import org.canele.mcast.spi.Event;
import org.canele.mcast.spi.Fanout;
import org.canele.mcast.spi.Kind;
import org.canele.mcast.spi.Origin.Recipient;
import org.canele.mcast.spi.Origin.Send;
import org.canele.mcast.spi.Station;

/** Numbers the multicasts that start at this rank, and keeps each recipient's window. */
record Sender(Station station) {
  private static final int MAX_RANKS_NAMED = 20;

  /**
   * All senders together send a rank so many envelopes before they must ask whether it can keep
   * more.
   */
  private static final int MAX_ENVELOPES = 4096;

  private static final int MIN_WINDOW = 4;

  /** How many multicasts one {@link Kind#HELD} describes. */
  private static final int MAX_LISTED = 256;

  void start(Event.Started started) {
    Send send = started.send();
    int root = station.engine.rank();
    List<Stop> stops = new ArrayList<>(List.of(new Stop(root, 0, 0)));
    started.tree().forEach(branch -> flatten(branch, stops));
    long number = ++station.origin.count;
    send.envelope =
        new Envelope(
            root,
            station.origin.id,
            number,
            started.tag(),
            send.payload.byteSize(),
            started.opening(),
            started.channel(),
            stops);
    for (Stop stop : recipients(send)) {
      Recipient recipient = recipient(stop.rank());
      recipient.numbers.add(number);
      if (hasPlace(recipient)) {
        recipient.window.add(number);
      } else {
        recipient.waiting.put(number, send);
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

  private boolean hasPlace(Recipient recipient) {
    return recipient.window.size() < Math.max(MIN_WINDOW, MAX_ENVELOPES / station.engine.size());
  }

  private void startUnlessBlocked(Send send) {
    if (send.blocked == 0) {
      new Hops(station).pass(new Fanout(send.payload, send), envelope(send).branches());
    }
  }

  /** The program may want a multicast that waits here before those in the window. */
  private void sayIfFull(int rank, Recipient recipient) {
    if (!recipient.waiting.isEmpty() && !recipient.window.contains(recipient.fullAt)) {
      recipient.fullAt = recipient.window.last();
      station.send(
          rank, Kind.WINDOW_FULL.message(station.origin.id, Long.BYTES).putLong(recipient.fullAt));
    }
  }

  /** A recipient keeps the envelopes up to {@code number} at its own cost. */
  void windowFreed(int rank, long origin, long number) {
    if (origin == station.origin.id) {
      Recipient recipient = recipient(rank);
      recipient.window.headSet(number, true).clear();
      fillWindow(rank, recipient);
    }
  }

  private void fillWindow(int rank, Recipient recipient) {
    while (hasPlace(recipient) && !recipient.waiting.isEmpty()) {
      Send next = recipient.waiting.pollFirstEntry().getValue();
      recipient.window.add(envelope(next).number());
      next.blocked--;
      startUnlessBlocked(next);
    }
    sayIfFull(rank, recipient);
  }

  /** A recipient wants to know whether its receives wait for what is held back here. */
  void listHeld(int rank, long origin, long after) {
    if (origin != station.origin.id) {
      return;
    }
    List<Send> held =
        recipient(rank).waiting.tailMap(after, false).values().stream().limit(MAX_LISTED).toList();
    int bytes = 0;
    for (Send send : held) {
      bytes += envelope(send).to(List.of()).length() + Backlog.headerBytes(envelope(send));
    }
    ByteBuffer message = Kind.HELD.message(origin, bytes);
    for (Send send : held) {
      envelope(send).to(List.of()).write(message);
      Hops.append(message, send.payload, Backlog.headerBytes(envelope(send)));
    }
    station.send(rank, message);
  }

  /** A recipient lacks a multicast, and wants to hear if it should stop waiting for it. */
  void asked(int rank, long origin, long number) {
    if (origin == station.origin.id) {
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
      station.send(rank, Kind.SETTLED.message(station.origin.id, Long.BYTES).putLong(settled));
    }
  }

  void end(Send send, SortedSet<Integer> missed) {
    station.origin.unfinished.remove(send);
    Envelope envelope = envelope(send);
    if (missed.isEmpty()) {
      send.operation.succeed(new Status(envelope.root(), envelope.tag(), envelope.size()));
    } else {
      send.operation.fail(new CaneleException(Reason.PEER_GONE, describe(missed)));
    }
    for (Stop stop : recipients(send)) {
      Recipient recipient = recipient(stop.rank());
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

  private static Envelope envelope(Send send) {
    return requireNonNull(send.envelope);
  }

  private static List<Stop> recipients(Send send) {
    List<Stop> stops = envelope(send).stops();
    return stops.subList(1, stops.size());
  }

  private Recipient recipient(int rank) {
    return station.origin.recipients.computeIfAbsent(rank, _ -> new Recipient());
  }
}
