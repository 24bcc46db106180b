package org.canele.engine.gate;

import java.util.ArrayDeque;
import java.util.List;
import java.util.Queue;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.engine.TagSpace;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.Wire;
import org.canele.engine.queue.NodeList;
import org.canele.engine.request.Failure;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/** The records of one gate that wait for a packet. */
final class Outbox implements SendRequest.Keeper {
  private final Queue<Control> controls = new ArrayDeque<>();
  private final NodeList<SendRequest> sends = new NodeList<>();
  private int records;
  private long creditNeeded;

  /** An upper bound, since a send's form is decided only as it is packed. */
  private long bytes;

  boolean isEmpty() {
    return records == 0;
  }

  boolean hasOneRecord() {
    return records == 1;
  }

  boolean fillsPacket() {
    return Wire.HEADER_BYTES + bytes >= PacketWrapper.MAX_PACKET_BYTES;
  }

  /** Returns the length of a packet that has room for all that waits, or else the longest. */
  int packetBytes() {
    return (int) Math.min(Wire.HEADER_BYTES + bytes, PacketWrapper.MAX_PACKET_BYTES);
  }

  long creditNeeded() {
    return creditNeeded;
  }

  void add(Control control) {
    controls.add(control);
    records++;
    bytes += Wire.CONTROL_BYTES;
  }

  @Nullable Control takeControl() {
    Control control = controls.poll();
    if (control != null) {
      records--;
      bytes -= Wire.CONTROL_BYTES;
    }
    return control;
  }

  List<SendRequest> sends() {
    return sends.snapshot();
  }

  @Nullable SendRequest firstSend() {
    return sends.first();
  }

  void add(SendRequest send) {
    send.keptBy(this);
    sends.add(send);
    account(send, 1);
  }

  void remove(SendRequest send) {
    sends.remove(send);
    account(send, -1);
  }

  private void account(SendRequest send, int sign) {
    boolean small = send.size() <= Wire.MAX_PAYLOAD;
    records += sign;
    bytes += sign * (Wire.ANNOUNCE_BYTES + (small ? send.size() : TagSpace.HEADER_BYTES));
    creditNeeded += small ? (long) sign * Credit.cost(send.size()) : 0;
  }

  /** Tells whether {@code send} waits here, and may go before all that are older. */
  boolean mayGoNext(SendRequest send) {

    for (SendRequest older = sends.first(); older != null; older = older.next()) {
      if (older.equals(send)) {
        return true;
      }
      if (!send.mayOvertake(older)) {
        return false;
      }
    }
    return false;
  }

  @Override
  public void retract(SendRequest send) {
    remove(send);
    send.end(Failure.CANCELLED);
  }

  void fail(Failure why) {
    while (takeControl() != null) {
      // Nobody is left to read them.
    }
    for (SendRequest send : sends.snapshot()) {
      remove(send);
      send.end(why);
    }
  }
}
