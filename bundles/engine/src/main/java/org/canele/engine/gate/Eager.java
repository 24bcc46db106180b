package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;

import org.canele.core.engine.TagSpace;
import org.canele.engine.match.Channels;
import org.canele.engine.match.Matcher;
import org.canele.engine.match.Probe;
import org.canele.engine.packet.PacketBuffer;
import org.canele.engine.packet.PacketWriter;
import org.canele.engine.packet.Wire;
import org.canele.engine.rail.Outlet;
import org.canele.engine.request.Failure;
import org.canele.engine.request.ReceiveRequest;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/** The part of a gate for the messages that leave on credit, before their receive is known. */
final class Eager {
  final IncomingParts incomingParts;
  Thresholds thresholds = new Thresholds(null);

  /** The one message that is leaving in parts, if there is one. */
  @Nullable SendRequest inParts;

  private final GateContext context;
  private final Channels channels;
  private final PeerGate gate;
  private final Link link;
  private final Credit credit;
  private int partsPosition;

  Eager(GateContext context, PeerGate gate, Link link) {
    this.context = context;
    this.channels = context.channels;
    this.gate = gate;
    this.link = link;
    credit = link.credit;
    incomingParts = new IncomingParts(context, gate);
  }

  /** Chooses how a message leaves now. A channel with withheld messages must announce the rest. */
  Protocol protocol(long channel, long size, boolean synchronous) {
    if (synchronous
        || size > thresholds.eagerBytes
        || size + Credit.OVERHEAD > credit.available
        || (gate.withheld.count > 0 && gate.withheld.hasOn(channel))) {
      return Protocol.RENDEZVOUS;
    }
    return size <= thresholds.wholeBytes ? Protocol.WHOLE : Protocol.PARTS;
  }

  /**
   * Writes a whole message in the link's open packet, or in a new one, unless something stands in
   * its way. Memory that fails here fails again where there is a request to tell.
   *
   * <p>A lone send and the first of a burst are committed at once. The next ones fill the open
   * packet, if the strategy would pack them in order anyway, until it is full or the burst ends.
   *
   * <p>This is one method so that it is too long to be inlined, and is compiled only once.
   */
  boolean trySend(long channel, long tag, Object memory, long offset, long size, boolean burst) {
    boolean held = burst && (gate.agendaBits & Agenda.BURSTING) != 0;
    if (gate.outbox.records > 0
        || inParts != null
        || protocol(channel, size, false) != Protocol.WHOLE
        || (held && !context.strategies.packsAllInOrder)) {
      return false;
    }
    int bytes = (Wire.DATA_BYTES + (int) size + Wire.PADDING) & ~Wire.PADDING;
    int alone = Wire.HEADER_BYTES + bytes;
    if (link.open != null && link.open.room < bytes && !link.commit()) {
      gate.schedule();
      return false;
    }
    Outlet packet = link.open;
    if (packet == null) {
      packet =
          link.open(held && alone < thresholds.burstBytes ? thresholds.burstBytes : alone, held);
    }
    if (packet == null) {
      return false;
    }
    boolean added = packet.addData(channel, tag, memory, offset, (int) size) == null;
    // The next message is likely to be as long as this one.
    boolean staysOpen = held && added && packet.room >= bytes;
    if (!staysOpen && !link.commit()) {
      gate.schedule();
    }
    if (added) {
      link.credit.available -= (int) size + Credit.OVERHEAD;
    }
    if (added && burst && !held) {
      context.agenda.startBurst(gate);
    }
    return added;
  }

  /** Adds a whole message that has room and credit, which ends its send. */
  void writeWhole(SendRequest send, PacketWriter packet) {
    int size = (int) send.size();
    Failure failure =
        packet.addData(send.channel(), send.tag(), send.memory(), send.offset(), size);
    if (failure == null) {
      credit.available -= size + Credit.OVERHEAD;
    }
    send.end(failure);
  }

  /** Tells whether a first part fits, which holds all that a probe may show. */
  static boolean fitsFirstPart(PacketWriter packet) {
    return packet.room >= Wire.PART_BYTES + TagSpace.MOST_HEADER_BYTES;
  }

  /** Adds the first part of a send that has credit. From here on it cannot be cancelled. */
  void writeFirstPart(SendRequest send, PacketWriter packet) {
    send.stage();
    int size = (int) send.size();
    partsPosition = Math.min(thresholds.partBytes(size), packet.room - Wire.PART_BYTES);
    Failure failure = packet.addPart(send, 0, partsPosition);
    if (failure != null) {
      send.end(failure);
      return;
    }
    send.matched();
    credit.available -= size + Credit.OVERHEAD;
    inParts = send;
  }

  /** Sends the next part in a packet of its own. Returns false if there is no room. */
  boolean sendNextPart() {
    SendRequest send = requireNonNull(inParts);
    int size = (int) send.size();
    int bytes = Math.min(thresholds.partBytes(size), size - partsPosition);
    Outlet packet = link.open(Wire.HEADER_BYTES + Wire.PART_BYTES + Wire.padded(bytes), false);
    if (packet == null) {
      return false;
    }
    Failure failure = packet.addPart(send, partsPosition, bytes);
    if (failure != null) {
      packet.addPart(send, partsPosition, 0);
    }
    link.commit();
    partsPosition += bytes;
    if (failure != null || partsPosition == size) {
      endParts(failure);
    }
    return true;
  }

  private void endParts(@Nullable Failure why) {
    SendRequest ended = inParts;
    inParts = null;
    if (ended != null) {
      ended.end(why);
    }
  }

  /** Gives a whole message to the receive that waits for it, or else keeps a copy. */
  void receive(long channel, long tag, PacketBuffer buffer, int at, int size) {
    Matcher matcher = channels.get(channel);
    ReceiveRequest receive = matcher.take(gate.peer, tag);
    if (receive == null || receive instanceof Probe) {
      credit.hold(size);
      byte[] bytes = buffer.toArray(at, size);
      matcher.deliverOrKeep(new EagerArrival(context, gate, gate.peer, tag, bytes), receive);
      return;
    }
    receive.fill(gate.peer, tag, buffer, at, size);
    if (credit.refund(size)) {
      link.ackAtOnce();
    }
  }

  /** An eager message that had to wait has been received. */
  void refund(int size) {
    credit.unhold(size);
    if (credit.refund(size)) {
      link.ackAtOnce();
    }
  }

  /** Fails the messages that are on their way in parts. */
  void fail(Failure why) {
    endParts(why);
    incomingParts.end(why);
  }
}
