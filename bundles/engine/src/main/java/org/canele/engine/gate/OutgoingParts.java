package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;

import org.canele.core.engine.TagSpace;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.Wire;
import org.canele.engine.request.Failure;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * The one eager message of a gate that is leaving in several packets. The peer copies one part out
 * while the next is copied in, and nobody waits for an answer (benchmark sweep).
 */
final class OutgoingParts {
  /** The first part holds all that a probe may show. */
  static final int LEAST_FIRST_RECORD_BYTES = Wire.PART_BYTES + TagSpace.MOST_HEADER_BYTES;

  private final Credit credit;
  private @Nullable SendRequest send;
  private int position;

  OutgoingParts(Credit credit) {
    this.credit = credit;
  }

  /** Returns the send that is under way, if any. */
  @Nullable SendRequest send() {
    return send;
  }

  boolean isUnderWay() {
    return send != null;
  }

  /** Adds the first part of a send that has credit. From here on it cannot be cancelled. */
  void begin(SendRequest next, Packet packet, int partBytes) {
    next.stage();
    int bytes = Math.min(partBytes, packet.room() - Wire.PART_BYTES);
    Failure failure = packet.addPart(next, 0, bytes);
    if (failure != null) {
      next.end(failure);
      return;
    }
    next.matched();
    credit.spend((int) next.size());
    send = next;
    position = bytes;
  }

  /** Returns the length of the packet for the next part. */
  int packetBytes(int partBytes) {
    return Wire.HEADER_BYTES + Wire.PART_BYTES + nextBytes(partBytes);
  }

  void packNext(Packet packet, int partBytes) {
    SendRequest current = requireNonNull(send);
    int bytes = nextBytes(partBytes);
    Failure failure = packet.addPart(current, position, bytes);
    if (failure != null) {
      packet.addPart(current, position, 0);
    }
    position += bytes;
    if (failure != null || position == current.size()) {
      end(failure);
    }
  }

  private int nextBytes(int partBytes) {
    return Math.min(partBytes, (int) requireNonNull(send).size() - position);
  }

  /** Ends the send that is under way, if there is one. */
  void end(@Nullable Failure why) {
    SendRequest ended = send;
    send = null;
    if (ended != null) {
      ended.end(why);
    }
  }
}
