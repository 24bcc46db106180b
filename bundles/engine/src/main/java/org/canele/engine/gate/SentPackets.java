package org.canele.engine.gate;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;
import org.canele.engine.packet.Holder;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.Wire;
import org.canele.engine.rail.ActiveRail;

/** Numbers a gate's packets, and sends again those that a closing rail cannot prove delivered. */
final class SentPackets {
  /**
   * How far the gate goes past a packet that a lossy rail has not had acknowledged. That also
   * bounds what the peer must hold, if the later ones take a faster rail.
   */
  static final int WINDOW = 64;

  private final GateContext context;
  private final Watchdog watchdog;
  private final Deque<Packet> unacknowledged = new ArrayDeque<>();
  private final Queue<Packet> toResend =
      new PriorityQueue<>((one, other) -> Long.compare(one.sequence(), other.sequence()));

  private long last;
  private long acknowledged;
  private long lastWithMessage;

  /** False only if both queues are empty, as on shared memory: then neither need be looked at. */
  private boolean hasKept;

  SentPackets(GateContext context, Watchdog watchdog) {
    this.context = context;
    this.watchdog = watchdog;
  }

  long nextSequence() {
    return ++last;
  }

  long lastSequence() {
    return last;
  }

  long acknowledged() {
    return acknowledged;
  }

  /** The latest packet holds a message whose send has ended. */
  void markMessage() {
    lastWithMessage = last;
  }

  boolean hasUnacknowledgedMessage() {
    return acknowledged < lastWithMessage;
  }

  /** Tells whether a new packet may go. */
  boolean admits() {
    return !hasKept || (toResend.isEmpty() && !isWindowFull());
  }

  private boolean isWindowFull() {
    return !unacknowledged.isEmpty() && last - unacknowledged.getFirst().sequence() >= WINDOW - 1;
  }

  /** Posts a sealed, numbered packet. */
  void post(ActiveRail rail, Packet packet) {
    if (rail.isLossy()) {
      unacknowledged.add(context.wrappers.keep(packet, rail));
      hasKept = true;
      watchdog.start();
    }
    rail.post(packet);
  }

  /** Returns whether the window was full, so that packets may have been waiting for this. */
  boolean acknowledge(int ack) {
    // A packet that was sent again carries an old value.
    if (ack - (int) acknowledged <= 0) {
      return false;
    }
    acknowledged = Wire.widen(ack, acknowledged);
    Wire.check(acknowledged <= last, "an acknowledgement of no packet");
    return hasKept && releaseAcknowledged();
  }

  private boolean releaseAcknowledged() {
    boolean wasFull = isWindowFull();
    while (!unacknowledged.isEmpty() && unacknowledged.getFirst().sequence() <= acknowledged) {
      unacknowledged.removeFirst().release(Holder.UNACKNOWLEDGED);
    }
    hasKept = !unacknowledged.isEmpty() || !toResend.isEmpty();
    return wasFull;
  }

  /** Tells whether a packet that went on {@code rail} has not been acknowledged. */
  boolean waitsOn(ActiveRail rail) {
    return unacknowledged.stream()
        .anyMatch(packet -> packet.sequence() > acknowledged && rail.equals(packet.carrier()));
  }

  int toResendCount() {
    return toResend.size();
  }

  /** Sends again what has come back, oldest first. Returns false if the rail ran out of room. */
  boolean resend(ActiveRail rail) {
    for (Packet kept = toResend.peek(); kept != null; kept = toResend.peek()) {
      if (kept.sequence() > acknowledged) {
        Packet copy = rail.open((int) kept.length());
        if (copy == null) {
          return false;
        }
        copy.mirror(kept);
        context.count(Counter.RESENT);
        toResend.remove().release(Holder.UNACKNOWLEDGED);
        post(rail, copy);
      } else {
        toResend.remove().release(Holder.UNACKNOWLEDGED);
      }
    }
    return true;
  }

  /** Takes the packets that were sent on a closing lossy rail off it, and out of its memory. */
  void recall(ActiveRail rail) {
    for (int left = unacknowledged.size(); left > 0; left--) {
      Packet packet = unacknowledged.removeFirst();
      if (rail.equals(packet.carrier())) {
        handBack(packet.buffer(), packet.offset(), (int) packet.length());
        packet.release(Holder.UNACKNOWLEDGED);
      } else {
        unacknowledged.add(packet);
      }
    }
  }

  void handBack(MemorySegment buffer, long offset, int length) {
    long sequence = Wire.widen(Wire.getInt(buffer, offset + Wire.SEQUENCE), last);
    if (length > Wire.GREETING_BYTES && sequence > acknowledged) {
      hasKept = true;
      toResend.add(
          context.wrappers.stored(buffer, offset, length, sequence, Holder.UNACKNOWLEDGED));
    }
  }

  /** The peer needs none of the packets any more. */
  void discard() {
    unacknowledged.forEach(packet -> packet.release(Holder.UNACKNOWLEDGED));
    unacknowledged.clear();
    toResend.forEach(packet -> packet.release(Holder.UNACKNOWLEDGED));
    toResend.clear();
  }
}
