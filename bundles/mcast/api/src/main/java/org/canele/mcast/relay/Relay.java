package org.canele.mcast.relay;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import org.canele.CaneleException;
import org.canele.CaneleException.Reason;
import org.canele.Request;
import org.canele.Status;
import org.canele.core.engine.Delivery;
import org.canele.core.engine.TagSpace;
import org.canele.core.engine.Waits;
import org.jspecify.annotations.Nullable;

/**
 * A multicast at one of its recipients: taken in, passed on, given to the program's receives, and
 * answered. With no room for a copy, its bytes stay above until there is room or a receive. It runs
 * in steps: each event changes the state, and {@link #advance} does what has become possible.
 */
final class Relay implements Delivery.Listener {
  private final Station station;
  private final Arrivals arrivals;
  private final Envelope envelope;
  private final byte[] header;
  private final Source first;

  /** The hops that wait for an answer. There are several when a rank above has been passed by. */
  private final List<Source> sources = new ArrayList<>(1);

  private final SortedSet<Integer> missed = new TreeSet<>();

  /** The branches below this rank, until it has passed the message on or left that to the first. */
  private List<Envelope> branches;

  private Bytes bytes = Bytes.ABOVE;
  private Place place = Place.EARLY;
  private @Nullable MemorySegment copy;
  private @Nullable Delivery delivery;
  private @Nullable Pull pull;
  private @Nullable String hopeless;
  private boolean forwarding;
  private boolean answered;

  /** A hop that has brought the envelope. */
  record Source(int rank, long hop) {}

  private record Pull(Source source, Request receive) {}

  /** Where the message's bytes are. */
  private enum Bytes {
    ABOVE,
    HERE,
    LOST
  }

  /** How far the message has come towards the program. */
  private enum Place {
    /** An earlier multicast has yet to come. */
    EARLY,
    ANNOUNCED,
    /** A receive waits for the bytes. */
    MATCHED,
    /** It was received, or never will be. */
    OVER
  }

  Relay(Station station, Arrivals arrivals, Source source, Envelope whole, ByteBuffer firstBytes) {
    this.station = station;
    this.arrivals = arrivals;
    this.envelope = whole.to(List.of(whole.stop()));
    this.branches = whole.branches();
    this.header = new byte[Math.min(firstBytes.remaining(), TagSpace.MOST_HEADER_BYTES)];
    this.first = source;
    firstBytes.get(firstBytes.position(), header);
    sources.add(source);
  }

  long number() {
    return envelope.number();
  }

  long after() {
    return envelope.stop().after();
  }

  long size() {
    return envelope.size();
  }

  void start(ByteBuffer firstBytes) {
    copy = arrivals.withoutRoom.isEmpty() ? station.room.take(arrivals, size()) : null;
    if (copy == null) {
      bypass();
      station.room.await(arrivals, this);
    } else if (firstBytes.remaining() == size()) {
      copy.copyFrom(MemorySegment.ofBuffer(firstBytes));
      bytes = Bytes.HERE;
    }
    advance();
  }

  void admit(MemorySegment memory) {
    copy = memory;
    advance();
  }

  /** Puts the message before this rank's receives, as the root's. */
  void announce() {
    place = Place.OVER;
    if (bytes != Bytes.LOST) {
      try {
        Status status = new Status(envelope.root(), envelope.tag(), size());
        delivery =
            station.engine.announce(envelope.channel(), envelope.opening(), status, header, this);
        place = Place.ANNOUNCED;
      } catch (CaneleException engineHasStopped) {
        missed.add(station.engine.rank());
      }
    }
    advance();
  }

  /** The message is out of order for good, so no receive gets it. */
  void skip() {
    place = Place.OVER;
    if (!station.isEnding()) {
      missed.add(station.engine.rank());
    }
    advance();
  }

  @Override
  public void wanted() {
    place = place == Place.ANNOUNCED ? Place.MATCHED : place;
    advance();
  }

  @Override
  public void ended() {
    place = Place.OVER;
    advance();
  }

  void add(Source source) {
    sources.add(source);
    advance();
  }

  /** The hop, or with 0 each hop from that rank, brings no bytes and needs no answer. */
  void drop(int rank, long hop) {
    if (sources.removeIf(source -> source.rank() == rank && (hop == 0 || source.hop() == hop))) {
      if (pull != null && !sources.contains(pull.source())) {
        pull.receive().cancel();
      }
      advance();
    }
  }

  /** Stops waiting for bytes that are not already on their way. */
  void giveUp(String why) {
    hopeless = why;
    if (pull != null) {
      pull.receive().cancel();
    }
    advance();
  }

  void advance() {
    if (bytes == Bytes.ABOVE && pull == null) {
      seekBytes();
    }
    if (bytes == Bytes.HERE && copy != null) {
      if (delivery != null) {
        delivery.supply(copy);
        delivery = null;
      }
      if (!branches.isEmpty()) {
        List<Envelope> below = branches;
        branches = List.of();
        forwarding = true;
        new Fanout(station.hops, copy, this::forwarded).pass(below);
      }
    }
    if (bytes == Bytes.ABOVE || place == Place.EARLY || forwarding) {
      return;
    }
    if (!answered) {
      answer();
    }
    if (copy != null && place == Place.OVER) {
      MemorySegment memory = copy;
      copy = null;
      station.room.free(arrivals, memory);
    }
  }

  private void seekBytes() {
    boolean needed = copy != null || place == Place.MATCHED;
    if (hopeless != null) {
      lose(hopeless);
    } else if (sources.isEmpty() && arrivals.hasStopped()) {
      lose("rank " + envelope.root() + " has gone, or has stopped sending multicasts");
    } else if (!needed && (place == Place.OVER || station.isEnding())) {
      lose("this rank has stopped receiving");
    } else if (sources.isEmpty()) {
      arrivals.ask(number());
    } else if (needed) {
      startPull(sources.getFirst());
    }
  }

  private void startPull(Source source) {
    arrivals.withoutRoom.remove(this);
    Request receive;
    try {
      receive =
          copy == null && delivery != null
              ? delivery.fetch(station.space(), source.rank(), source.hop())
              : startReceive(source);
    } catch (CaneleException engineHasStopped) {
      lose("the engine has shut down");
      return;
    }
    pull = new Pull(source, receive);
    station.send(source.rank(), Kind.PULL.message(source.hop(), 0));
    station.steps.after(List.of(receive), () -> pulled(source, Waits.failureOf(receive)));
  }

  private Request startReceive(Source source) {
    MemorySegment memory = requireNonNull(copy);
    return station.space().startReceive(source.rank(), source.hop(), false, memory, 0, size(), 0);
  }

  private void pulled(Source source, @Nullable CaneleException failure) {
    pull = null;
    CaneleException fault =
        failure != null && failure.reason() == Reason.TRUNCATED ? null : failure;
    if (fault == null || fault.reason() == Reason.MEMORY) {
      // The program's receive tells it of memory that was too short, or that threw.
      bytes = Bytes.HERE;
      if (copy == null && delivery != null) {
        delivery.finish(fault == null ? null : Waits.causeOf(fault));
        delivery = null;
      }
    } else if (hopeless == null) {
      // That rank has gone, and the one above it sends again.
      sources.remove(source);
    }
    advance();
  }

  private void lose(String why) {
    bytes = Bytes.LOST;
    arrivals.withoutRoom.remove(this);
    bypass();
    // A receive that fails tells the program, and a root that has stopped needs no telling.
    if (place != Place.MATCHED || !arrivals.hasStopped()) {
      missed.add(station.engine.rank());
    }
    if (delivery != null) {
      delivery.finish(new CaneleException(Reason.PEER_GONE, "its multicast was lost: " + why));
      delivery = null;
    }
  }

  private void bypass() {
    if (!branches.isEmpty()) {
      branches = List.of();
      station.send(first.rank(), Kind.BYPASS.message(first.hop(), 0));
    }
  }

  private void forwarded(SortedSet<Integer> missedBelow) {
    forwarding = false;
    missed.addAll(missedBelow);
    advance();
  }

  private void answer() {
    answered = true;
    for (Source source : sources) {
      ByteBuffer answer = Kind.DONE.message(source.hop(), Integer.BYTES * missed.size());
      missed.forEach(answer::putInt);
      station.send(source.rank(), answer);
    }
    if (!missed.isEmpty() && arrivals.hasStopped()) {
      // No request is left to fail.
      station.engine.unreadFailures().report(lossReport());
    }
    sources.clear();
    arrivals.answered(this);
  }

  private CaneleException lossReport() {
    return new CaneleException(
        Reason.PEER_GONE,
        "rank %d: rank %d stopped before its multicast with tag %d on '%s' had reached the ranks %s"
            .formatted(
                station.engine.rank(),
                envelope.root(),
                envelope.tag(),
                envelope.channel(),
                missed));
  }
}
