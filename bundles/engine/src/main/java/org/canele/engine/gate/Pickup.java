package org.canele.engine.gate;

import java.lang.foreign.MemorySegment;
import org.canele.Status;
import org.canele.core.driver.PacketWrapper;
import org.canele.engine.match.Matcher;
import org.canele.engine.packet.Wire;
import org.canele.engine.progress.Progress;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.rail.Rings;
import org.canele.engine.request.BaseRequest;
import org.jspecify.annotations.Nullable;

/**
 * Takes a blocking receive's message straight from its sender's ring, with no request: the other
 * half of {@link Shortcut} (benchmark latency). Whatever else it finds there it leaves untouched.
 */
public final class Pickup {
  private static final int ENVELOPE_END = Wire.HEADER_BYTES + Wire.DATA_BYTES;

  /** A microsecond or two, for which other peers wait: enough for an answer to come. */
  private static final int LOOKS = 1024;

  /** After so many, one receive goes the long way, which serves all other traffic. */
  private static final int MOST_IN_A_ROW = 32;

  private final Gates gates;
  private final Progress progress;
  private final Matcher matcher;
  private Status last = new Status(0, 0, 0);
  private int inARow;

  public Pickup(Gates gates, Progress progress, Matcher matcher) {
    this.gates = gates;
    this.progress = progress;
    this.matcher = matcher;
  }

  /** Returns null if the receive must be posted after all. */
  public @Nullable Status receive(
      int source, long tag, boolean masked, Object memory, long offset, long room) {
    int looks = progress.beginShortWait() ? LOOKS : 1;
    PeerGate gate = gates.existing(source);
    ActiveRail rail = gate == null ? null : gate.rails.best();
    Rings rings = rail == null ? null : rail.rings();
    if (gate == null
        || rings == null
        || gate.ending != null
        || !matcher.isEmpty()
        || ++inARow % MOST_IN_A_ROW == 0) {
      return null;
    }
    MemorySegment ring = rings.incoming();
    long at = rings.incomingOffset();
    int length = await(rings, looks);
    if (length < ENVELOPE_END || length > PacketWrapper.MOST_PACKET_BYTES) {
      return null;
    }
    int size = length - ENVELOPE_END;
    int ack = Wire.getInt(ring, at + Wire.ACK);
    int grant = Wire.getInt(ring, at + Wire.CREDIT);
    long record = at + Wire.HEADER_BYTES;
    long sentTag = Wire.getLong(ring, record + Wire.TAG);
    if (size > room
        || !gate.inbox.isNext(Wire.getInt(ring, at + Wire.SEQUENCE), ack)
        || Wire.getInt(ring, record) != Wire.lead(Wire.DATA, size)
        || Wire.getLong(ring, record + Wire.CHANNEL) != matcher.id()
        || !matcher.accepts(tag, masked, sentTag)
        || BaseRequest.copyIn(memory, offset, ring, at + ENVELOPE_END, size) != null) {
      return null;
    }
    rings.pass(length);
    gate.inbox.pickedUp(ack, grant, size);
    return status(source, sentTag, size);
  }

  private int await(Rings rings, int looks) {
    int length = rings.peek();
    for (int left = looks - 1; length == 0 && left > 0 && !progress.isWanted(); left--) {
      length = rings.peek();
    }
    return length;
  }

  /** Returns a status, which is the last one if nothing has changed, to allocate nothing. */
  public Status status(int source, long tag, long size) {
    if (last.source() != source || last.tag() != tag || last.size() != size) {
      last = new Status(source, tag, size);
    }
    return last;
  }
}
