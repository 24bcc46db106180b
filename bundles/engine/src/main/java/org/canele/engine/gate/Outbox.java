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
  private @Nullable UrgentSends urgent;
  private int withPriority;
  int records;
  private long creditNeeded;

  /** An upper bound, since a send's form is decided only as it is packed. */
  private long bytes;

  int controlCount() {
    return controls.size();
  }

  boolean fillsPacket() {
    return Wire.HEADER_BYTES + bytes >= PacketWrapper.MOST_PACKET_BYTES;
  }

  /** Returns the length of a packet that has room for all that waits, or else the longest. */
  int packetBytes() {
    return Wire.padded((int) Math.min(Wire.HEADER_BYTES + bytes, PacketWrapper.MOST_PACKET_BYTES));
  }

  long creditNeeded() {
    return creditNeeded;
  }

  void add(Control control) {
    controls.add(control);
    records++;
    bytes += control.bytes();
  }

  /** Takes the oldest control record, if there is one and it fits in {@code room}. */
  @Nullable Control takeControl(int room) {
    Control control =
        controls.isEmpty() || controls.element().bytes() > room ? null : controls.remove();
    if (control != null) {
      records--;
      bytes -= control.bytes();
    }
    return control;
  }

  List<SendRequest> sends() {
    return sends.snapshot();
  }

  @Nullable SendRequest firstSend() {
    return sends.first();
  }

  @Nullable SendRequest mostUrgentSend() {
    if (withPriority > 0 && urgent == null) {
      urgent = new UrgentSends();
      sends().forEach(urgent::add);
    }
    SendRequest next = urgent == null ? null : urgent.next();
    return next != null ? next : sends.first();
  }

  void add(SendRequest send) {
    send.keptBy(this);
    sends.add(send);
    account(send, 1);
    if (urgent != null) {
      urgent.add(send);
    }
  }

  void remove(SendRequest send) {
    sends.remove(send);
    account(send, -1);
    if (sends.isEmpty()) {
      urgent = null;
    } else if (urgent != null) {
      urgent.remove(send);
    }
  }

  private void account(SendRequest send, int sign) {
    boolean small = send.size() <= Wire.MOST_EAGER_BYTES;
    records += sign;
    withPriority += send.priority() == 0 ? 0 : sign;
    bytes +=
        sign
            * (Wire.OFFER_BYTES
                + Wire.PADDING
                + (small ? send.size() : TagSpace.MOST_HEADER_BYTES));
    creditNeeded += small ? sign * (send.size() + Credit.OVERHEAD) : 0;
  }

  /** Tells whether {@code send} waits here, and may go before all that are older. */
  boolean mayGoNext(SendRequest send) {
    if (urgent != null && send.equals(urgent.next())) {
      return true;
    }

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
    while (takeControl(Integer.MAX_VALUE) != null) {
      // Nobody is left to read them.
    }
    for (SendRequest send : sends.snapshot()) {
      remove(send);
      send.end(why);
    }
  }
}
