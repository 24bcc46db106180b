package org.canele.engine.gate;

import static org.canele.engine.packet.Wire.check;

import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import org.canele.core.driver.PacketWrapper;
import org.canele.engine.packet.Holder;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.Wire;
import org.canele.engine.rail.ActiveRail;

/** Puts a gate's incoming packets in order, whichever rail brought them, and knows what to ack. */
final class Inbox {

  private final GateContext context;
  private final PeerGate gate;
  private final RecordReader reader;
  private final Map<Long, Packet> early = new HashMap<>();
  private boolean hasEarly;

  /** The number of the last packet processed. */
  private long processed;

  /** The packets that the peer keeps for want of an acknowledgement. */
  private int unreported;

  private boolean ackDue;
  private long earlyBytes;

  Inbox(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
    this.reader = new RecordReader(context, gate);
  }

  void accept(ActiveRail rail, MemorySegment buffer, long offset, int length) {
    check(
        length >= Wire.HEADER_BYTES && length <= PacketWrapper.MOST_PACKET_BYTES,
        "a packet of impossible length");
    int number = Wire.getInt(buffer, offset + Wire.SEQUENCE);
    if (rail.peerGeneration() == 0 && !isWelcome(rail, buffer, offset, length)) {
      return;
    }
    gate.acknowledged(Wire.getInt(buffer, offset + Wire.ACK));
    gate.credit.allow(Wire.getInt(buffer, offset + Wire.CREDIT));
    if (length <= Wire.GREETING_BYTES) {
      return;
    }
    if (number != (int) (processed + 1)) {
      outOfTurn(Wire.widen(number, processed), buffer, offset, length);
    } else {
      processed++;
      reader.read(buffer, offset, length);
      // The peer's window also counts the packets that follow one on a lossy rail.
      if (rail.isLossy() || unreported > 0) {
        owe();
      }
      if (hasEarly) {
        catchUp();
        hasEarly = !early.isEmpty();
      }
    }
  }

  /** Tells whether a packet with these numbers is sound, and the only one whose turn it is. */
  boolean isNext(int number, int ack) {
    return number == (int) (processed + 1)
        && !hasEarly
        && ack - (int) gate.sent.lastSequence() <= 0;
  }

  /** Keeps the books for that packet, whose one message {@link Pickup} has delivered. */
  void pickedUp(int ack, int grant, int size) {
    processed++;
    gate.acknowledged(ack);
    gate.credit.allow(grant);
    if (gate.credit.refund(size)) {
      ackAtOnce();
    }
  }

  /**
   * Nothing on a rail counts until its greeting has shown that it joins this gate's two engines.
   */
  private boolean isWelcome(ActiveRail rail, MemorySegment buffer, long offset, int length) {
    if (length != Wire.GREETING_BYTES) {
      rail.failed("its first packet was no greeting");
      return false;
    }
    boolean welcome =
        gate.rails.greeted(
            rail,
            Wire.getInt(buffer, offset + Wire.SEQUENCE),
            Wire.getLong(buffer, offset + Wire.GREETING_FROM),
            Wire.getLong(buffer, offset + Wire.GREETING_TO));
    if (rail.peerGeneration() != 0) {
      gate.largeSends.roomAtPeer = Wire.getRoom(buffer, offset);
      context.observers.railOpened(gate.peer, rail.name());
    }
    return welcome;
  }

  private void owe() {
    if (++unreported >= SentPackets.WINDOW / 2) {
      ackAtOnce();
    } else {
      context.agenda.owesAck(gate);
    }
  }

  private void outOfTurn(long sequence, MemorySegment buffer, long offset, int length) {
    if (sequence <= processed || early.containsKey(sequence)) {
      context.count(Counter.DUPLICATES);
      ackAtOnce();
    } else {
      // Those between would have to fit too.
      long between = (sequence - processed - early.size()) * Allowance.PACKET_OVERHEAD;
      earlyBytes += length + Allowance.PACKET_OVERHEAD;
      gate.allowance.checkEarly(earlyBytes + Math.max(between, 0));
      context.count(Counter.EARLY);
      hasEarly = true;
      early.put(sequence, context.wrappers.stored(buffer, offset, length, sequence, Holder.EARLY));
    }
  }

  private void catchUp() {
    for (Packet next = early.remove(processed + 1); next != null; ) {
      processed++;
      try {
        reader.read(next.buffer(), next.offset(), (int) next.length());
      } finally {
        earlyBytes -= next.length() + Allowance.PACKET_OVERHEAD;
        next.release(Holder.EARLY);
      }
      ackAtOnce();
      next = early.remove(processed + 1);
    }
  }

  /** Has the acknowledgement and the credit sent, in a bare packet if no other is about to go. */
  void ackAtOnce() {
    ackDue = true;
    gate.schedule();
  }

  boolean isAckDue() {
    return ackDue;
  }

  boolean owesAck() {
    return unreported > 0;
  }

  int ack() {
    return (int) processed;
  }

  /** Returns the acknowledgement for an outgoing packet. */
  int report() {
    unreported = 0;
    ackDue = false;
    return ack();
  }

  void discard() {
    early.values().forEach(packet -> packet.release(Holder.EARLY));
    early.clear();
  }
}
