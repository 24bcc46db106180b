package org.canele.engine.gate;

import static org.canele.engine.packet.Wire.check;

import java.nio.ByteBuffer;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.engine.TagSpace;
import org.canele.engine.packet.Announcement;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.MalformedPacketException;
import org.canele.engine.packet.PacketBuffer;
import org.canele.engine.packet.Wire;
import org.canele.engine.request.Offer;

/**
 * The one parser. It reads a packet's records where they lie, and gives each to a part of the gate.
 */
final class RecordReader {
  private static final String CUT_SHORT = "a record that runs past the end of its packet";

  private final PeerGate gate;

  RecordReader(PeerGate gate) {
    this.gate = gate;
  }

  /**
   * This is one method so that it is too long to be inlined. The first record of another kind then
   * makes the JVM compile it again, and not every caller up to the program.
   */
  void read(PacketBuffer buffer, int start, int length) {
    ByteBuffer bytes = buffer.bytes;
    int end = start + length;
    for (int at = start + Wire.HEADER_BYTES; at < end; ) {
      if (end - at < Wire.DATA_BYTES) {
        throw new MalformedPacketException(CUT_SHORT);
      }
      int lead = bytes.getInt(at);
      int kind = lead & Wire.KIND_MASK;
      int size = lead >>> Wire.LENGTH_SHIFT;
      int payload = at + (kind == Wire.DATA ? Wire.DATA_BYTES : Wire.fixedBytes(kind));
      if (size > end - payload) {
        throw new MalformedPacketException(CUT_SHORT);
      }
      // These are a channel and a tag, or else an id and an offset.
      long first = bytes.getLong(at + Wire.CHANNEL);
      long second = bytes.getLong(at + Wire.TAG);
      if (kind == Wire.DATA) {
        gate.eager.receive(first, second, buffer, payload, size);
      } else if (kind == Wire.PART) {
        int whole = bytes.getInt(at + Wire.PART_SIZE);
        int offset = bytes.getInt(at + Wire.PART_OFFSET);
        gate.eager.incomingParts.accept(first, second, whole, offset, buffer, payload, size);
      } else if (kind == Wire.CHUNK) {
        gate.largeReceives.chunk(first, second, buffer, payload, size);
      } else if (kind == Wire.ANNOUNCE || kind == Wire.OFFER) {
        readAnnouncement(kind, bytes, at, buffer.toArray(payload, size));
      } else {
        check(size <= PacketWrapper.MOST_READY_BYTES, "a control record with too long a payload");
        gate.heard(Control.read(bytes, at, kind, buffer.toArray(payload, size)));
      }
      at = payload + ((size + Wire.PADDING) & ~Wire.PADDING);
    }
  }

  private void readAnnouncement(int kind, ByteBuffer bytes, int at, byte[] header) {
    long size = bytes.getLong(at + Wire.ANNOUNCED_SIZE);
    check(
        header.length == Math.min(size, TagSpace.MOST_HEADER_BYTES),
        "an announcement of the wrong size");
    LargeReceive arrival =
        gate.largeReceives.newArrival(
            bytes.getLong(at + Wire.ANNOUNCED_ID),
            bytes.getLong(at + Wire.CHANNEL),
            bytes.getLong(at + Wire.TAG),
            size,
            bytes.getInt(at + Wire.ANNOUNCED_PRIORITY),
            header);
    arrival.offeredAt(kind == Wire.OFFER ? readPlace(bytes, at) : null);
    gate.largeReceives.announced(arrival, Announcement.of(bytes.getInt(at + Wire.ANNOUNCED_USE)));
  }

  private static Offer.Place readPlace(ByteBuffer bytes, int at) {
    long offset = bytes.getLong(at + Wire.OFFERED_OFFSET);
    long flagOffset = bytes.getLong(at + Wire.OFFERED_FLAG);
    check(
        offset >= 0 && flagOffset >= 0 && flagOffset % Integer.BYTES == 0,
        "an offer at an impossible place");
    return new Offer.Place(bytes.getLong(at + Wire.OFFERED_BLOCK), offset, flagOffset);
  }
}
