package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.memory.Segments;
import org.canele.engine.packet.Holder;
import org.canele.engine.packet.MalformedPacketException;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.PacketBuffer;
import org.canele.engine.packet.Wire;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.rail.Outlet;
import org.jspecify.annotations.Nullable;

/**
 * The part of a gate that makes one ordered stream of packets, in each direction, out of whatever
 * rails there are. It numbers and acknowledges packets, and carries the credit in their headers. It
 * has at most one packet open for records, and knows nothing of what they say.
 */
final class Link {
  final Credit credit;

  /** The packet that records are being added to, if there is one. */
  @Nullable Outlet open;

  private final GateContext context;
  private final PeerGate gate;
  private final RecordReader reader;
  private final KeptPackets kept;
  private @Nullable ActiveRail rail;

  private long sent;
  private long acknowledged;
  private long lastWithMessage;

  /** The number of the last packet that has been read. */
  private long processed;

  /** The packets that the peer keeps for want of an acknowledgement. */
  private int unreported;

  private boolean ackDue;

  /** Copies of the packets that came before their turn. */
  private final Map<Long, byte[]> early = new HashMap<>();

  private long earlyBytes;

  Link(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
    credit = new Credit(context.takeCredit());
    reader = new RecordReader(gate);
    kept = new KeptPackets(context);
  }

  /** Has packets take {@code best} from now on. */
  void use(@Nullable ActiveRail best) {
    if (rail != null && !rail.equals(best)) {
      recallOpenPacket();
    }
    rail = best;
  }

  /**
   * Commits the open packet and opens another. Returns null if there is no room, or if no new
   * packet may go yet.
   */
  @Nullable Outlet open(int bytes, boolean held) {
    if (rail == null || (open != null && !commit()) || (kept.any && !admits())) {
      return null;
    }
    Outlet outlet = rail.outlet;
    open = outlet.greeted && outlet.claim(bytes, held) ? outlet : null;
    return open;
  }

  /** Tells whether the peer has acknowledged enough for a new packet to go. */
  boolean admits() {
    return kept.admitAfter(sent);
  }

  /** Sends the open packet, if there is one. Returns false if that must wait for room. */
  boolean commit() {
    Outlet packet = open;
    if (packet == null || !packet.canCommit()) {
      return packet == null;
    }
    packet.commit(seal(packet));
    return true;
  }

  /** Returns the packet's number. One that has stayed empty goes as a bare one. */
  private long seal(Outlet packet) {
    open = null;
    boolean numbered = packet.length > Wire.HEADER_BYTES;
    int number = numbered ? (int) ++sent : requireNonNull(rail).generation();
    packet.seal(number, (int) processed, credit.report());
    unreported = 0;
    ackDue = false;
    if (packet.hasMessage && numbered) {
      lastWithMessage = sent;
    }
    return numbered ? sent : Outlet.UNNUMBERED;
  }

  private void recallOpenPacket() {
    Outlet packet = open;
    if (packet != null) {
      seal(packet);
      packet.handBack();
      packet.drop();
    }
  }

  /** Sends the first packet on a new rail. Returns false if there is no room for it yet. */
  boolean greet(ActiveRail fresh) {
    Outlet packet = fresh.outlet;
    if (!packet.greeted && packet.claim(Wire.GREETING_BYTES, false)) {
      packet.greeted = true;
      packet.addGreeting(context.rails.incarnation(), gate.rails.peerIncarnation());
      packet.seal(fresh.generation(), gate.allowance.announcements(), credit.report());
      packet.commit(Outlet.UNNUMBERED);
      if (fresh.lossy) {
        gate.watchdog.start();
      }
    }
    return packet.greeted;
  }

  /** Sends all that must go before a new packet. Returns false if the rail ran out of room. */
  boolean catchUp() {
    Outlet outlet = requireNonNull(rail).outlet;
    return outlet.greeted && commit() && (!kept.any || kept.resend(outlet, acknowledged));
  }

  /** Sends a bare packet if an acknowledgement is due. Returns false if there is no room. */
  boolean sendAck() {
    Outlet outlet = requireNonNull(rail).outlet;
    if (ackDue && outlet.claim(Wire.HEADER_BYTES, false)) {
      outlet.commit(seal(outlet));
      return true;
    }
    return !ackDue;
  }

  void keep(Packet packet) {
    kept.add(packet);
    gate.watchdog.start();
  }

  void handedBack(MemorySegment buffer, long offset, int length) {
    long sequence = Wire.widen(Segments.getInt(buffer, offset + Wire.SEQUENCE), sent);
    if (length > Wire.GREETING_BYTES && sequence > acknowledged) {
      kept.addToResend(buffer, offset, length, sequence);
    }
  }

  /** Takes its packets out of the memory of a rail that is about to close. */
  void recall(ActiveRail closing) {
    if (closing.equals(rail)) {
      use(null);
    }
    kept.recall(closing, acknowledged);
  }

  /** Takes a packet from any rail, and has its records read when their turn has come. */
  void accept(ActiveRail from, PacketBuffer buffer, int at, int length) {
    if (length < Wire.HEADER_BYTES || length > PacketWrapper.MOST_PACKET_BYTES) {
      throw new MalformedPacketException("a packet of impossible length");
    }
    ByteBuffer bytes = buffer.bytes;
    if (from.peerGeneration == 0 || length == Wire.GREETING_BYTES) {
      acceptGreeting(from, bytes, at, length);
      return;
    }
    credit.allow(bytes.getInt(at + Wire.CREDIT));
    // A packet that was sent again carries an old acknowledgement.
    int newlyAcknowledged = bytes.getInt(at + Wire.ACK) - (int) acknowledged;
    if (newlyAcknowledged > 0) {
      acknowledged += newlyAcknowledged;
      if (acknowledged > sent) {
        throw new MalformedPacketException("an acknowledgement of no packet");
      }
      if (kept.any) {
        releaseAcknowledged();
      }
    }
    if (length < Wire.GREETING_BYTES) {
      return;
    }
    int number = bytes.getInt(at + Wire.SEQUENCE);
    if (number != (int) (processed + 1)) {
      outOfTurn(Wire.widen(number, processed), buffer, at, length);
      return;
    }
    processed++;
    reader.read(buffer, at, length);
    // The peer's window also counts the packets that follow one on a lossy rail.
    if (from.lossy || unreported > 0) {
      oweAck();
    }
    if (earlyBytes > 0) {
      readEarlyPackets();
    }
  }

  /**
   * Nothing on a rail counts until its greeting has shown that it joins this gate's two engines.
   */
  private void acceptGreeting(ActiveRail from, ByteBuffer bytes, int at, int length) {
    if (length != Wire.GREETING_BYTES) {
      from.failed("its first packet was no greeting");
    } else if (from.peerGeneration == 0
        && gate.rails.greeted(
            from,
            bytes.getInt(at + Wire.SEQUENCE),
            bytes.getLong(at + Wire.GREETING_FROM),
            bytes.getLong(at + Wire.GREETING_TO))) {
      credit.allow(bytes.getInt(at + Wire.CREDIT));
      gate.largeSends.roomAtPeer = bytes.getInt(at + Wire.GREETING_ROOM);
      context.observers.railOpened(gate.peer, from.name());
    }
  }

  private void releaseAcknowledged() {
    boolean wasFull = !admits();
    kept.releaseUpTo(acknowledged);
    if (wasFull) {
      gate.schedule();
    }
  }

  private void oweAck() {
    if (++unreported >= KeptPackets.WINDOW / 2) {
      ackAtOnce();
    } else {
      context.agenda.owesAck(gate);
    }
  }

  private void outOfTurn(long sequence, PacketBuffer buffer, int at, int length) {
    if (sequence <= processed || early.containsKey(sequence)) {
      context.count(Counter.DUPLICATES);
      ackAtOnce();
      return;
    }
    // Those between would have to fit too.
    long between = (sequence - processed - early.size()) * Allowance.PACKET_OVERHEAD;
    earlyBytes += length + Allowance.PACKET_OVERHEAD;
    gate.allowance.checkEarly(earlyBytes + Math.max(between, 0));
    context.count(Counter.EARLY);
    early.put(sequence, buffer.toArray(at, length));
  }

  /** They are read from direct memory like all others, which keeps the compiled parser valid. */
  private void readEarlyPackets() {
    for (byte[] next = early.remove(processed + 1); next != null; ) {
      processed++;
      earlyBytes -= next.length + Allowance.PACKET_OVERHEAD;
      Packet room = context.wrappers.buffered();
      try {
        room.view().bytes.put(0, next);
        reader.read(room.view(), 0, next.length);
      } finally {
        room.release(Holder.ENGINE);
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

  /** Sends the acknowledgement that was waiting for a packet to ride on. */
  void settleAck() {
    if (unreported > 0) {
      ackAtOnce();
    }
  }

  boolean isAckDue() {
    return ackDue;
  }

  long lastSent() {
    return sent;
  }

  long acknowledged() {
    return acknowledged;
  }

  /** Tells whether the peer may lack a message whose send has ended. */
  boolean hasUnacknowledgedMessage() {
    return acknowledged < lastWithMessage || (open != null && open.hasMessage);
  }

  boolean waitsOn(ActiveRail lossy) {
    return kept.waitOn(lossy, acknowledged);
  }

  int toResendCount() {
    return kept.toResendCount();
  }

  /** The peer needs none of the outgoing packets any more. */
  void discardOutgoing() {
    if (open != null) {
      open.drop();
      open = null;
    }
    kept.discard();
  }

  void discardIncoming() {
    early.clear();
  }
}
