package org.canele.engine.packet;

import java.lang.foreign.MemorySegment;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.memory.Segments;

/**
 * The format of a packet. Numbers are little-endian, and there is no padding but what is shown.
 *
 * <pre>
 * packet    | frame 4 | sequence 4 | ack 4 | credit 4 | record ...
 * bare      | frame 4 | rail 4     | ack 4 | credit 4 |
 * greeting  | frame 4 | rail 4     | ack 4 | credit 4 | from 8 | to 8 | room 3 |
 *
 * DATA      | kind 1 | length 3 | channel 8 | tag 8 | payload
 * ANNOUNCE  | kind 1 | length 3 | channel 8 | tag 8 | size 8 | id 8 | priority 4 | use 4 | header
 * OFFER     | as ANNOUNCE, and after the header: block 8 | offset 8 | flag offset 8 |
 * PART      | kind 1 | length 3 | channel 8 | tag 8 | size 4 | offset 4 | zeros 20 | payload
 * CHUNK     | kind 1 | length 3 | id 8 | offset 8 | payload
 * control   | kind 1 | length 3 | id 8 | offset 8 | size 8 | rail 4 | a driver's bytes
 * </pre>
 */
public final class Wire {
  public static final int SEQUENCE = PacketWrapper.FRAME_BYTES;
  public static final int ACK = SEQUENCE + 4;
  public static final int CREDIT = ACK + 4;
  public static final int HEADER_BYTES = CREDIT + 4;

  /** The incarnations of the two engines, in the first packet on a rail. */
  public static final int GREETING_FROM = HEADER_BYTES;

  public static final int GREETING_TO = GREETING_FROM + 8;

  /** The announcements that the writer will keep for the reader. */
  public static final int GREETING_ROOM = GREETING_TO + 8;

  public static final int MAX_ROOM = (1 << 24) - 1;

  /** Shorter than any packet with a record. */
  public static final int GREETING_BYTES = GREETING_ROOM + 3;

  public static final int DATA = 1;
  public static final int ANNOUNCE = 2;
  public static final int CHUNK = 3;
  public static final int OFFER = 14;
  public static final int PART = 16;

  public static final int CHANNEL = 4;
  public static final int TAG = 12;
  public static final int DATA_BYTES = 20;

  public static final int PART_SIZE = 20;
  public static final int PART_OFFSET = 24;

  /** After a packet's header, the payload then starts on a cache line (benchmark sweep). */
  public static final int PART_BYTES = 48;

  public static final int ANNOUNCED_SIZE = 20;
  public static final int ANNOUNCED_ID = 28;
  public static final int ANNOUNCED_PRIORITY = 36;
  public static final int ANNOUNCED_USE = 40;
  public static final int ANNOUNCE_BYTES = 44;
  public static final int PLACE_BYTES = 24;

  public static final int ID = 4;
  public static final int OFFSET = 12;
  public static final int CHUNK_BYTES = 20;

  public static final int CONTROL_SIZE = 20;
  public static final int CONTROL_RAIL = 28;
  public static final int CONTROL_BYTES = 32;

  /** The longest payload of a record that is alone in its packet. */
  public static final int MOST_PAYLOAD_BYTES =
      PacketWrapper.MOST_PACKET_BYTES - HEADER_BYTES - DATA_BYTES;

  /** The longest message that goes in parts. */
  public static final int MOST_EAGER_BYTES = 256 * 1024;

  private Wire() {}

  /** Rejects a packet unless {@code condition} holds. */
  public static void check(boolean condition, String what) {
    if (!condition) {
      throw new MalformedPacketException(what);
    }
  }

  /** Returns the first four bytes of a record. */
  public static int lead(int kind, int length) {
    return kind | length << Byte.SIZE;
  }

  public static int kind(int lead) {
    return lead & 0xFF;
  }

  public static int length(int lead) {
    return lead >>> Byte.SIZE;
  }

  /** Returns the number nearest to {@code known} whose low 32 bits are {@code low}. */
  public static long widen(int low, long known) {
    return known + (long) (low - (int) known);
  }

  public static void putHeader(MemorySegment buffer, long at, int sequence, int ack, int credit) {
    putInt(buffer, at + SEQUENCE, sequence);
    putInt(buffer, at + ACK, ack);
    putInt(buffer, at + CREDIT, credit);
  }

  /** Writes the start of a record that begins a message. */
  public static void putEnvelope(MemorySegment buffer, long at, int lead, long channel, long tag) {
    putInt(buffer, at, lead);
    putLong(buffer, at + CHANNEL, channel);
    putLong(buffer, at + TAG, tag);
  }

  /** Reads the three bytes as the top of the packet's last four. */
  public static int getRoom(MemorySegment greeting, long at) {
    return getInt(greeting, at + GREETING_ROOM - 1) >>> Byte.SIZE;
  }

  public static int getInt(MemorySegment buffer, long at) {
    return Segments.getInt(buffer, at);
  }

  public static long getLong(MemorySegment buffer, long at) {
    return Segments.getLong(buffer, at);
  }

  public static void putInt(MemorySegment buffer, long at, int value) {
    Segments.putInt(buffer, at, value);
  }

  public static void putLong(MemorySegment buffer, long at, long value) {
    Segments.putLong(buffer, at, value);
  }
}
