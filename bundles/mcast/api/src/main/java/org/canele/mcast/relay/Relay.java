package org.canele.mcast.relay;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.canele.CaneleException;
import org.canele.Request;
import org.canele.Status;
import org.canele.core.engine.Operation;
import org.canele.core.engine.TagSpace.Claim;
import org.canele.core.engine.Waits;
import org.jspecify.annotations.Nullable;

/**
 * A multicast at one of its recipients: taken in, passed on, given to the program's receives, and
 * answered. It runs in steps, and the engine does not shut down under it.
 */
final class Relay {
  /** As an answer: this rank had no room for the message, and has passed it to nobody. */
  static final int REFUSED = -1;

  private final Station station;
  private final Status hop;
  private final Operation operation;
  private final Envelope envelope;
  private final @Nullable MemorySegment payload;
  private final List<Integer> missed = new ArrayList<>();

  /** The answer waits for the ranks below, and for this one. */
  private int partsLeft = 2;

  private Relay(
      Station station,
      Status hop,
      Operation operation,
      Envelope envelope,
      @Nullable MemorySegment payload) {
    this.station = station;
    this.hop = hop;
    this.operation = operation;
    this.envelope = envelope;
    this.payload = payload;
  }

  static void start(Station station, Claim claim) {
    MemorySegment bytes = room(station, claim);
    Request receive = claim.startReceive(bytes, 0, bytes.byteSize(), 0);
    Operation operation = station.steps.newOperation("the relaying of a multicast");
    station.steps.finishBeforeShutdown(operation);
    station.steps.after(
        List.of(receive),
        () -> {
          try {
            takeIn(station, claim, receive, bytes, operation);
          } catch (RuntimeException failure) {
            operation.succeed(claim.status());
            throw failure;
          }
        });
  }

  /** Returns memory for the whole message, or else for its envelope. */
  private static MemorySegment room(Station station, Claim claim) {
    long size = claim.status().size();
    long envelope = Math.clamp(Envelope.length(claim.header()), 0, size);
    try {
      return Station.allocate(station.hasRoomFor(size - envelope) ? size : envelope);
    } catch (OutOfMemoryError none) {
      return Station.allocate(envelope);
    }
  }

  private static void takeIn(
      Station station, Claim claim, Request receive, MemorySegment bytes, Operation operation) {
    boolean whole = bytes.byteSize() == claim.status().size();
    CaneleException failure = Waits.failureOf(receive);
    if (failure != null && failure.reason() != CaneleException.Reason.TRUNCATED) {
      // The rank above has gone, and the one above that sends again.
      operation.succeed(claim.status());
      return;
    }
    int length = Envelope.length(claim.header());
    Envelope envelope =
        Envelope.read(ByteBuffer.wrap(bytes.asSlice(0, length).toArray(ValueLayout.JAVA_BYTE)));
    new Relay(station, claim.status(), operation, envelope, whole ? bytes.asSlice(length) : null)
        .passOn();
  }

  private void passOn() {
    if (payload == null) {
      ended(List.of(REFUSED));
    } else {
      new Fanout(station, payload, this::ended).start(envelope.branches());
    }
    station.hold(this);
    station.arrivalsFrom(envelope.origin()).add(this);
  }

  long number() {
    return envelope.number();
  }

  long after() {
    return envelope.stops().getFirst().after();
  }

  /** Puts the message before this rank's receives, as the root's. */
  Optional<Request> deliver() {
    try {
      return Optional.ofNullable(payload)
          .map(
              bytes ->
                  station.engine.deliver(
                      envelope.channel(), envelope.root(), envelope.tag(), bytes));
    } catch (CaneleException refused) {
      missed.add(station.engine.rank());
      return Optional.empty();
    }
  }

  /** Waiting for the delivery before this one keeps a root from running far ahead of a program. */
  void answerAfter(List<Request> earlier) {
    station.steps.after(earlier, () -> station.release(this));
  }

  /** This rank's own part is over. */
  void released() {
    ended(List.of());
  }

  private void ended(List<Integer> ranks) {
    missed.addAll(ranks);
    if (--partsLeft == 0) {
      int[] answer = missed.stream().mapToInt(Integer::intValue).toArray();
      try {
        station.space.startSend(
            hop.source(), hop.tag() + 1, answer, 0, 4L * answer.length, 0, false);
      } finally {
        operation.succeed(hop);
      }
    }
  }
}
