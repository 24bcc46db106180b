package org.canele.engine.gate;

import java.lang.foreign.MemorySegment;
import org.canele.engine.packet.Wire;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.rail.Rings;
import org.canele.engine.request.BaseRequest;

/**
 * Writes a packet of one message straight into a rail's ring. It reads all that it needs first and
 * keeps its books last, so that the least stands between the call and the peer (benchmark latency).
 */
final class Shortcut {
  private Shortcut() {}

  /** Returns false, having sent nothing, if there is no room or the memory failed. */
  static boolean send(
      PeerGate gate,
      ActiveRail rail,
      Rings rings,
      long channel,
      long tag,
      Object memory,
      long offset,
      int size) {
    int sequence = (int) gate.sent.lastSequence() + 1;
    int ack = gate.inbox.ack();
    int grant = gate.credit.grant();
    int length = Wire.HEADER_BYTES + Wire.DATA_BYTES + size;
    MemorySegment ring = rings.outgoing();
    long at = rings.nextOffset(length);
    long record = at + Wire.HEADER_BYTES;
    if (at < 0
        || BaseRequest.copyOut(memory, offset, ring, record + Wire.DATA_BYTES, size) != null) {
      return false;
    }
    Wire.putEnvelope(ring, record, Wire.lead(Wire.DATA, size), channel, tag);
    Wire.putHeader(ring, at, sequence, ack, grant);
    rings.publish(length);
    rail.countSent(length);
    gate.sent.nextSequence();
    gate.sent.markMessage();
    gate.inbox.report();
    gate.credit.report();
    gate.credit.spend(size);
    return true;
  }
}
