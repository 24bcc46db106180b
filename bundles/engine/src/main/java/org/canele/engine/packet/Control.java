package org.canele.engine.packet;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;

/**
 * A record of the engine's own. It needs no credit, and goes before data.
 *
 * @param id the announced message that it is about
 * @param rail a rail, by the generation number that the record's <em>reader</em> gave it
 * @param payload what the receiving driver has to say about a piece
 */
@SuppressWarnings("ArrayRecordComponent") // Controls are never compared.
public record Control(Kind kind, long id, long offset, long size, int rail, byte[] payload) {
  static final byte[] NO_BYTES = {};

  /** As the rail of {@link Kind#READY}: send the piece as chunks in packets. */
  public static final int IN_PACKETS = 0;

  /** The kinds, with their codes on the wire. */
  public enum Kind {
    /** Ready to receive {@code size} bytes from {@code offset} on, over {@code rail}. */
    READY(4),
    /** The receiver needs no more of the message. This also acknowledges a synchronous send. */
    DONE(5),
    /** The sender's memory has failed. */
    ABORT(6),
    /** The sender would like to cancel. */
    RETRACT(7),
    /** The answer to a retraction: it is cancelled. */
    RETRACTED(8),
    /** The answer to a retraction: too late. */
    MATCHED(9),
    /** The receiver is shutting down, or has no room beside the {@code size} that it holds. */
    REFUSED(10),
    /** The writer has closed its end of {@code rail}. */
    RAIL_CLOSED(11),
    /** Acknowledge at once. */
    ACK_REQUEST(12),
    /** The writer has shut down, and nothing follows. */
    GOODBYE(13),
    /** The sender waits for an offer: answer {@link #DONE}, even after clearing its flag. */
    TELL(15);

    private static final Kind[] ALL = values();
    private final int code;

    Kind(int code) {
      this.code = code;
    }

    static Kind of(int code) {
      for (Kind kind : ALL) {
        if (kind.code == code) {
          return kind;
        }
      }
      throw new MalformedPacketException("a record of unknown kind " + code);
    }
  }

  public Control(Kind kind, long id) {
    this(kind, id, 0, 0, 0, NO_BYTES);
  }

  public static Control noRoom(long id, long held) {
    return new Control(Kind.REFUSED, id, 0, held, 0, NO_BYTES);
  }

  public static Control railClosed(int rail) {
    return new Control(Kind.RAIL_CLOSED, 0, 0, 0, rail, NO_BYTES);
  }

  /** Returns the record's length. */
  public int bytes() {
    return Wire.CONTROL_BYTES + payload.length;
  }

  public static Control read(MemorySegment buffer, long at, int kind, byte[] payload) {
    return new Control(
        Kind.of(kind),
        Wire.getLong(buffer, at + Wire.ID),
        Wire.getLong(buffer, at + Wire.OFFSET),
        Wire.getLong(buffer, at + Wire.CONTROL_SIZE),
        Wire.getInt(buffer, at + Wire.CONTROL_RAIL),
        payload);
  }

  void write(MemorySegment buffer, long at) {
    Wire.putInt(buffer, at, Wire.lead(kind.code, payload.length));
    Wire.putLong(buffer, at + Wire.ID, id);
    Wire.putLong(buffer, at + Wire.OFFSET, offset);
    Wire.putLong(buffer, at + Wire.CONTROL_SIZE, size);
    Wire.putInt(buffer, at + Wire.CONTROL_RAIL, rail);
    MemorySegment.copy(
        payload, 0, buffer, ValueLayout.JAVA_BYTE, at + Wire.CONTROL_BYTES, payload.length);
  }
}
