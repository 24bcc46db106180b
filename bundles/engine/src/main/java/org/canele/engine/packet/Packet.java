package org.canele.engine.packet;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.canele.core.engine.TagSpace;
import org.canele.engine.request.BaseRequest;
import org.canele.engine.request.Failure;
import org.canele.engine.request.Offer;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * A wrapper that holds a global header and records, in a buffer of its own or in one that a driver
 * has lent. A method that adds a record expects the caller to have checked {@link #room}; if the
 * program's memory fails, it adds nothing and returns why.
 */
public final class Packet extends Wrapper {
  private final @Nullable ByteBuffer own;
  private MemorySegment buffer = MemorySegment.NULL;
  private long offset;
  private int capacity;
  private int length;
  private long sequence;
  private boolean hasMessage;
  private @Nullable Runnable onRelease;

  Packet(Pool<Packet> pool, boolean withBuffer) {
    super(pool);
    own = withBuffer ? ByteBuffer.allocateDirect(MOST_PACKET_BYTES) : null;
    if (own != null) {
      buffer = MemorySegment.ofBuffer(own.order(ByteOrder.LITTLE_ENDIAN));
      capacity = MOST_PACKET_BYTES;
    }
    length = Wire.HEADER_BYTES;
  }

  public int room() {
    return capacity - length;
  }

  public boolean hasRecords() {
    return length > Wire.GREETING_BYTES;
  }

  /** Tells whether it holds bytes of a send that ends without the peer's answer. */
  public boolean hasMessage() {
    return hasMessage;
  }

  public long sequence() {
    return sequence;
  }

  /** Adds a whole message. */
  public @Nullable Failure addData(long channel, long tag, Object memory, long from, int size) {
    long at = offset + length;
    Failure failure = BaseRequest.copyOut(memory, from, buffer, at + Wire.DATA_BYTES, size);
    if (failure == null) {
      addEnvelope(Wire.DATA, size, channel, tag);
      length += Wire.DATA_BYTES + size;
      hasMessage = true;
    }
    return failure;
  }

  /**
   * Adds {@code bytes} of a message, from {@code position} on. None says that no more will come.
   */
  public @Nullable Failure addPart(SendRequest send, int position, int bytes) {
    long at = offset + length;
    Failure failure =
        bytes == 0 ? null : send.copyOut(position, buffer, at + Wire.PART_BYTES, bytes);
    if (failure == null) {
      addEnvelope(Wire.PART, bytes, send.channel(), send.tag());
      Wire.putInt(buffer, at + Wire.PART_SIZE, (int) send.size());
      Wire.putInt(buffer, at + Wire.PART_OFFSET, position);
      for (int unused = Wire.PART_OFFSET + Integer.BYTES;
          unused < Wire.PART_BYTES;
          unused += Integer.BYTES) {
        Wire.putInt(buffer, at + unused, 0);
      }
      length += Wire.PART_BYTES + bytes;
      hasMessage = true;
    }
    return failure;
  }

  /** Adds the announcement of a message, with its first bytes. */
  public @Nullable Failure addAnnouncement(SendRequest send, long id, Announcement use) {
    int headerBytes = (int) Math.min(send.size(), TagSpace.MOST_HEADER_BYTES);
    long at = offset + length;
    Failure failure = send.copyOut(0, buffer, at + Wire.ANNOUNCE_BYTES, headerBytes);
    if (failure == null) {
      Offer offer = send.offer();
      addEnvelope(
          offer == null ? Wire.ANNOUNCE : Wire.OFFER, headerBytes, send.channel(), send.tag());
      Wire.putLong(buffer, at + Wire.ANNOUNCED_SIZE, send.size());
      Wire.putLong(buffer, at + Wire.ANNOUNCED_ID, id);
      Wire.putInt(buffer, at + Wire.ANNOUNCED_PRIORITY, send.priority());
      Wire.putInt(buffer, at + Wire.ANNOUNCED_USE, use.code);
      length += Wire.ANNOUNCE_BYTES + headerBytes;
      if (offer != null) {
        addPlace(offer.place());
      }
    }
    return failure;
  }

  /** Returns the length of the record that {@link #addAnnouncement} would add. */
  public static int announcementBytes(SendRequest send) {
    return Wire.ANNOUNCE_BYTES
        + (int) Math.min(send.size(), TagSpace.MOST_HEADER_BYTES)
        + (send.offer() == null ? 0 : Wire.PLACE_BYTES);
  }

  private void addPlace(Offer.Place place) {
    long at = offset + length;
    Wire.putLong(buffer, at, place.block());
    Wire.putLong(buffer, at + Long.BYTES, place.offset());
    Wire.putLong(buffer, at + 2 * Long.BYTES, place.flagOffset());
    length += Wire.PLACE_BYTES;
  }

  private void addEnvelope(int kind, int payloadBytes, long channel, long tag) {
    Wire.putEnvelope(buffer, offset + length, Wire.lead(kind, payloadBytes), channel, tag);
  }

  /** Adds as much of a piece as fits. A failure of its memory goes to the piece's owner. */
  public void addChunk(long id, Piece piece) {
    long at = offset + length;
    long position = piece.position();
    int moved = (int) piece.copyOut(buffer, at + Wire.CHUNK_BYTES, room() - Wire.CHUNK_BYTES);
    if (moved > 0) {
      Wire.putInt(buffer, at, Wire.lead(Wire.CHUNK, moved));
      Wire.putLong(buffer, at + Wire.ID, id);
      Wire.putLong(buffer, at + Wire.OFFSET, position);
      length += Wire.CHUNK_BYTES + moved;
    }
  }

  /** Makes an empty packet the first of its rail. */
  public void addGreeting(long from, long to, int room) {
    // The byte that this puts before the room is then overwritten.
    Wire.putInt(buffer, offset + Wire.GREETING_ROOM - 1, room << Byte.SIZE);
    Wire.putLong(buffer, offset + Wire.GREETING_FROM, from);
    Wire.putLong(buffer, offset + Wire.GREETING_TO, to);
    length = Wire.GREETING_BYTES;
  }

  public void addControl(Control control) {
    control.write(buffer, offset + length);
    length += control.bytes();
  }

  /** Writes the global header. The packet never changes again. */
  public void seal(long sequence, int ack, int credit) {
    this.sequence = sequence;
    Wire.putHeader(buffer, offset, (int) sequence, ack, credit);
  }

  /** Becomes a copy of a sealed packet. */
  void mirror(MemorySegment source, long from, int bytes, long sequence) {
    int frame = FRAME_BYTES;
    MemorySegment.copy(source, from + frame, buffer, offset + frame, bytes - frame);
    this.length = bytes;
    this.sequence = sequence;
  }

  /** Becomes a copy of {@code other}. */
  public void mirror(Packet other) {
    mirror(other.buffer, other.offset, other.length, other.sequence);
    hasMessage = other.hasMessage;
  }

  @Override
  public long length() {
    return length;
  }

  @Override
  public void complete() {
    release(Holder.COMPLETION);
  }

  @Override
  void takeBack() {
    release(Holder.COMPLETION);
  }

  @Override
  public MemorySegment buffer() {
    return buffer;
  }

  @Override
  public long offset() {
    return offset;
  }

  @Override
  public ByteBuffer bytes() {
    if (own == null) {
      throw wrongKind();
    }
    return own.clear().limit(length);
  }

  @Override
  public void useBuffer(
      MemorySegment buffer, long offset, int capacity, @Nullable Runnable onRelease) {
    if (own != null) {
      throw wrongKind();
    }
    this.buffer = buffer;
    this.offset = offset;
    this.capacity = Math.min(capacity, MOST_PACKET_BYTES);
    this.onRelease = onRelease;
  }

  @Override
  void clear() {
    hasMessage = false;
    length = Wire.HEADER_BYTES;
    if (own == null) {
      buffer = MemorySegment.NULL;
      capacity = 0;
      Runnable action = onRelease;
      if (action != null) {
        onRelease = null;
        action.run();
      }
    }
  }
}
