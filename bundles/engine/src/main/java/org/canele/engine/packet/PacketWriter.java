package org.canele.engine.packet;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.engine.TagSpace;
import org.canele.engine.request.Failure;
import org.canele.engine.request.Offer;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * Writes a rail's packets, one at a time, in the room that has been claimed. A method that adds a
 * record expects the caller to have checked {@link #room}. If the program's memory fails, it adds
 * nothing and returns why.
 */
public abstract class PacketWriter {
  /** The bytes left for records, or 0 while no packet is open. */
  public int room;

  /** Whether the packet holds bytes of a send that ends without the peer's answer. */
  public boolean hasMessage;

  /** The packet's length so far, with its header. */
  public int length;

  protected PacketBuffer buffer;
  protected int start;

  protected PacketWriter(PacketBuffer buffer) {
    this.buffer = buffer;
  }

  /** Starts a packet of at most {@code bytes}, a multiple of 8, at {@code at} in the buffer. */
  protected final void begin(int at, int bytes) {
    start = at;
    length = Wire.HEADER_BYTES;
    room = bytes - Wire.HEADER_BYTES;
    hasMessage = false;
  }

  /** Adds a whole message. */
  public final @Nullable Failure addData(
      long channel, long tag, Object memory, long offset, int size) {
    hasMessage = true;
    return add(Wire.DATA, Wire.DATA_BYTES, channel, tag, memory, offset, size);
  }

  /**
   * Adds {@code bytes} of a message, from {@code position} on. None says that no more will come.
   */
  public final @Nullable Failure addPart(SendRequest send, int position, int bytes) {
    int at = start + length;
    buffer.bytes.putInt(at + Wire.PART_SIZE, (int) send.size());
    buffer.bytes.putInt(at + Wire.PART_OFFSET, position);
    hasMessage = true;
    Object memory = bytes == 0 ? SendRequest.NO_MEMORY : send.memory();
    long offset = bytes == 0 ? 0 : send.offset() + position;
    return add(Wire.PART, Wire.PART_BYTES, send.channel(), send.tag(), memory, offset, bytes);
  }

  /** Adds the announcement of a message, with its first bytes. */
  public final @Nullable Failure addAnnouncement(SendRequest send, long id, Announcement use) {
    ByteBuffer bytes = buffer.bytes;
    int at = start + length;
    bytes.putInt(at + Wire.ANNOUNCED_PRIORITY, send.priority());
    bytes.putLong(at + Wire.ANNOUNCED_SIZE, send.size());
    bytes.putLong(at + Wire.ANNOUNCED_ID, id);
    bytes.putInt(at + Wire.ANNOUNCED_USE, use.code);
    Offer offer = send.offer();
    if (offer != null) {
      bytes.putLong(at + Wire.OFFERED_BLOCK, offer.place().block());
      bytes.putLong(at + Wire.OFFERED_OFFSET, offer.place().offset());
      bytes.putLong(at + Wire.OFFERED_FLAG, offer.place().flagOffset());
    }
    int kind = offer == null ? Wire.ANNOUNCE : Wire.OFFER;
    int fixed = Wire.fixedBytes(kind);
    return add(
        kind, fixed, send.channel(), send.tag(), send.memory(), send.offset(), headerBytes(send));
  }

  /** Returns the length of the record that {@link #addAnnouncement} would add. */
  public static int announcementBytes(SendRequest send) {
    return (send.offer() == null ? Wire.ANNOUNCE_BYTES : Wire.OFFER_BYTES)
        + Wire.padded(headerBytes(send));
  }

  private static int headerBytes(SendRequest send) {
    return (int) Math.min(send.size(), TagSpace.MOST_HEADER_BYTES);
  }

  /** Adds as much of a piece as fits. A failure of its memory goes to the piece's owner. */
  public final void addChunk(long id, Piece piece) {
    long position = piece.position();
    int at = start + length + Wire.CHUNK_BYTES;
    int moved = (int) piece.copyOut(buffer.segment, at, room - Wire.CHUNK_BYTES);
    if (moved > 0) {
      finish(Wire.CHUNK, Wire.CHUNK_BYTES, id, position, moved);
    }
  }

  public final void addControl(Control control) {
    int at = start + length;
    byte[] payload = control.payload();
    buffer.bytes.putInt(at + Wire.CONTROL_RAIL, control.rail());
    buffer.bytes.putLong(at + Wire.CONTROL_SIZE, control.size());
    buffer.bytes.put(at + Wire.CONTROL_BYTES, payload, 0, payload.length);
    finish(control.kind().code, Wire.CONTROL_BYTES, control.id(), control.offset(), payload.length);
  }

  private @Nullable Failure add(
      int kind, int fixed, long channel, long tag, Object memory, long offset, int size) {
    try {
      buffer.write(start + length + fixed, memory, offset, size);
    } catch (RuntimeException | Error cause) {
      return Failure.ofMemory(cause);
    }
    finish(kind, fixed, channel, tag, size);
    return null;
  }

  /** Writes what every record has: its kind, its length and two numbers. */
  private void finish(int kind, int fixed, long first, long second, int size) {
    ByteBuffer bytes = buffer.bytes;
    int at = start + length;
    bytes.putInt(at, kind | size << Wire.LENGTH_SHIFT);
    bytes.putLong(at + Wire.CHANNEL, first);
    bytes.putLong(at + Wire.TAG, second);
    int taken = (fixed + size + Wire.PADDING) & ~Wire.PADDING;
    length += taken;
    room -= taken;
  }

  /** Makes an empty packet the first of its rail. */
  public final void addGreeting(long from, long to) {
    buffer.bytes.putLong(start + Wire.GREETING_FROM, from);
    buffer.bytes.putLong(start + Wire.GREETING_TO, to);
    length = Wire.GREETING_BYTES;
  }

  /** Writes the header. The packet never changes again. */
  public final void seal(int sequence, int ack, int credit) {
    ByteBuffer bytes = buffer.bytes;
    bytes.putInt(start + Wire.SEQUENCE, sequence);
    bytes.putInt(start + Wire.ACK, ack);
    bytes.putInt(start + Wire.CREDIT, credit);
    room = 0;
  }

  /** Makes an empty packet a copy of a sealed one. */
  public final void copy(Packet sealed) {
    length = (int) sealed.length();
    room = 0;
    copy(sealed.buffer(), sealed.offset(), buffer.segment, start, length);
  }

  /** Copies all of a packet but its frame, which a driver may be watching. */
  static void copy(MemorySegment source, long from, MemorySegment target, long to, int length) {
    int frame = PacketWrapper.FRAME_BYTES;
    MemorySegment.copy(source, from + frame, target, to + frame, length - frame);
  }
}
