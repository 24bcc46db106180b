package org.canele.engine.gate;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.canele.engine.packet.Wire.check;

import java.lang.foreign.MemorySegment;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.engine.TagSpace;
import org.canele.engine.match.Channels;
import org.canele.engine.match.Matcher;
import org.canele.engine.match.Probe;
import org.canele.engine.packet.Announcement;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.Wire;
import org.canele.engine.request.Offer;
import org.canele.engine.request.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** Acts on the records of a packet, where it lies. Bytes that must wait are copied out. */
final class RecordReader {
  private static final String CUT_SHORT = "a record that runs past the end of its packet";

  private final GateContext context;
  private final PeerGate gate;
  private final Credit credit;
  private final Channels channels;
  private @Nullable LookAhead lookAhead;

  RecordReader(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
    this.credit = gate.credit;
    this.channels = context.channels;
  }

  void read(MemorySegment buffer, long offset, int length) {
    int at = Wire.HEADER_BYTES;
    while (at < length) {
      check(length - at >= Wire.DATA_BYTES, CUT_SHORT);
      int lead = Wire.getInt(buffer, offset + at);
      int size = Wire.length(lead);
      if (Wire.kind(lead) == Wire.DATA) {
        check(size <= length - at - Wire.DATA_BYTES, CUT_SHORT);
        data(buffer, offset + at, size, offset + length);
        at += Wire.DATA_BYTES + size;
      } else {
        at += other(Wire.kind(lead), buffer, offset + at, size, length - at);
      }
    }
  }

  private void data(MemorySegment buffer, long at, int size, long end) {
    long tag = Wire.getLong(buffer, at + Wire.TAG);
    Matcher matcher = channels.get(Wire.getLong(buffer, at + Wire.CHANNEL));

    if (matcher.isCrowded()) {
      lookAhead().before(matcher, gate.peer, buffer, at, end);
    }
    ReceiveRequest receive = matcher.take(gate.peer, tag);
    if (receive != null && !(receive instanceof Probe)) {
      receive.matched(gate.peer, tag, size);
      receive.fill(buffer, at + Wire.DATA_BYTES);
      if (credit.refund(size)) {
        gate.inbox.ackAtOnce();
      }
    } else {
      credit.hold(size);
      byte[] bytes = copy(buffer, at + Wire.DATA_BYTES, size);
      matcher.deliverOrKeep(
          new EagerArrival(gate, gate.peer, tag, bytes, context.clock.stamp()), receive);
    }
  }

  private LookAhead lookAhead() {
    if (lookAhead == null) {
      lookAhead = new LookAhead();
    }
    return lookAhead;
  }

  /** Returns the record's length. */
  private int other(int kind, MemorySegment buffer, long at, int size, int left) {
    if (kind == Wire.ANNOUNCE || kind == Wire.OFFER) {
      int bytes = Wire.ANNOUNCE_BYTES + size + (kind == Wire.OFFER ? Wire.PLACE_BYTES : 0);
      check(bytes <= left, CUT_SHORT);
      announcement(
          buffer,
          at,
          size,
          kind == Wire.OFFER ? place(buffer, at + Wire.ANNOUNCE_BYTES + size) : null);
      return bytes;
    }
    if (kind == Wire.PART) {
      check(Wire.PART_BYTES + size <= left, CUT_SHORT);
      gate.incomingParts.accept(buffer, at, size);
      return Wire.PART_BYTES + size;
    }
    if (kind == Wire.CHUNK) {
      check(Wire.CHUNK_BYTES + size <= left, CUT_SHORT);
      long id = Wire.getLong(buffer, at + Wire.ID);
      long position = Wire.getLong(buffer, at + Wire.OFFSET);
      gate.largeReceives.chunk(id, position, buffer, at + Wire.CHUNK_BYTES, size);
      return Wire.CHUNK_BYTES + size;
    }
    check(Wire.CONTROL_BYTES + size <= left, CUT_SHORT);
    check(size <= PacketWrapper.MOST_READY_BYTES, "a control record with too long a payload");
    control(Control.read(buffer, at, kind, copy(buffer, at + Wire.CONTROL_BYTES, size)));
    return Wire.CONTROL_BYTES + size;
  }

  private static Offer.Place place(MemorySegment buffer, long at) {
    long offset = Wire.getLong(buffer, at + Long.BYTES);
    long flagOffset = Wire.getLong(buffer, at + 2 * Long.BYTES);
    check(
        offset >= 0 && flagOffset >= 0 && flagOffset % Integer.BYTES == 0,
        "an offer at an impossible place");
    return new Offer.Place(Wire.getLong(buffer, at), offset, flagOffset);
  }

  private void announcement(
      MemorySegment buffer, long at, int headerBytes, Offer.@Nullable Place place) {
    long size = Wire.getLong(buffer, at + Wire.ANNOUNCED_SIZE);
    check(
        headerBytes == Math.min(size, TagSpace.MOST_HEADER_BYTES),
        "an announcement of the wrong size");
    long channel = Wire.getLong(buffer, at + Wire.CHANNEL);
    long tag = Wire.getLong(buffer, at + Wire.TAG);
    LargeReceive arrival =
        new LargeReceive(
            context,
            gate,
            Wire.getLong(buffer, at + Wire.ANNOUNCED_ID),
            channel,
            tag,
            size,
            Wire.getInt(buffer, at + Wire.ANNOUNCED_PRIORITY),
            copy(buffer, at + Wire.ANNOUNCE_BYTES, headerBytes));
    arrival.offeredAt(place);
    Announcement use = Announcement.of(Wire.getInt(buffer, at + Wire.ANNOUNCED_USE));
    arrival.senderWaits = use != Announcement.KEEP;
    if (context.leaving || gate.ending != null) {
      arrival.refuse();
      return;
    }
    switch (use) {
      case TRIAL -> gate.search.trial(arrival);
      case FOUND -> gate.search.found(arrival);
      case KEEP, REPEAT -> {
        gate.largeReceives.addKept(arrival);
        Matcher matcher = channels.get(channel);
        matcher.deliverOrKeep(arrival, matcher.take(gate.peer, tag));
      }
    }
  }

  private void control(Control control) {
    gate.allowance.checkAnswers();
    switch (control.kind()) {
      case READY -> gate.largeSends.ready(control);
      case DONE, RETRACTED, MATCHED, REFUSED -> gate.largeSends.answered(control);
      case ABORT -> gate.largeReceives.aborted(control.id());
      case RETRACT -> gate.largeReceives.retract(control.id());
      case TELL -> gate.largeReceives.tell(control.id());
      case RAIL_CLOSED -> gate.rails.closedByPeer(control.rail());
      case ACK_REQUEST -> gate.inbox.ackAtOnce();
      case SEARCH -> gate.withheld.searched(control);
      case NOT_FOUND -> gate.search.notFound(control.size());
      case LEAVING -> gate.farewell.heardLeaving();
      case LEFT_CHANNELS -> gate.farewell.heardOfLeftChannels();
      case GOODBYE -> gate.farewell.heardGoodbye();
    }
  }

  private static byte[] copy(MemorySegment buffer, long at, int size) {
    byte[] bytes = new byte[size];
    MemorySegment.copy(buffer, JAVA_BYTE, at, bytes, 0, size);
    return bytes;
  }
}
