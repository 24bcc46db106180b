package org.canele.engine.gate;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.PriorityQueue;
import java.util.Queue;
import org.canele.engine.packet.Holder;
import org.canele.engine.packet.Packet;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.rail.Outlet;

/** The packets of a {@link Link} that may have to be sent again, and those that must be. */
final class KeptPackets {
  /**
   * How far the link goes past a packet that a lossy rail has not had acknowledged. That also
   * bounds what the peer must hold, if the later ones take a faster rail.
   */
  static final int WINDOW = 64;

  /** False only if both queues are empty, as on shared memory. */
  boolean any;

  private final GateContext context;
  private final Deque<Packet> unacknowledged = new ArrayDeque<>();
  private final Queue<Packet> toResend =
      new PriorityQueue<>((one, other) -> Long.compare(one.sequence(), other.sequence()));

  KeptPackets(GateContext context) {
    this.context = context;
  }

  void add(Packet packet) {
    unacknowledged.add(packet);
    any = true;
  }

  void addToResend(MemorySegment buffer, long offset, int length, long sequence) {
    toResend.add(context.wrappers.stored(buffer, offset, length, sequence, Holder.UNACKNOWLEDGED));
    any = true;
  }

  /** Tells whether a new packet may follow the one numbered {@code last}. */
  boolean admitAfter(long last) {
    return toResend.isEmpty()
        && (unacknowledged.isEmpty() || last - unacknowledged.getFirst().sequence() < WINDOW - 1);
  }

  void releaseUpTo(long acknowledged) {
    while (!unacknowledged.isEmpty() && unacknowledged.getFirst().sequence() <= acknowledged) {
      unacknowledged.removeFirst().release(Holder.UNACKNOWLEDGED);
    }
    any = !unacknowledged.isEmpty() || !toResend.isEmpty();
  }

  /** Tells whether a packet that went on {@code rail} has not been acknowledged. */
  boolean waitOn(ActiveRail rail, long acknowledged) {
    return unacknowledged.stream()
        .anyMatch(packet -> packet.sequence() > acknowledged && rail.equals(packet.carrier()));
  }

  int toResendCount() {
    return toResend.size();
  }

  /** Sends again what has come back, oldest first. Returns false if the rail ran out of room. */
  boolean resend(Outlet outlet, long acknowledged) {
    while (!toResend.isEmpty()) {
      boolean wanted = toResend.element().sequence() > acknowledged;
      if (wanted && !outlet.claim((int) toResend.element().length(), false)) {
        return false;
      }
      Packet packet = toResend.remove();
      if (wanted) {
        context.count(Counter.RESENT);
        outlet.copy(packet);
        outlet.commit(packet.sequence());
      }
      packet.release(Holder.UNACKNOWLEDGED);
    }
    return true;
  }

  /** Takes the packets that were sent on a closing lossy rail off it, and out of its memory. */
  void recall(ActiveRail rail, long acknowledged) {
    for (int left = unacknowledged.size(); left > 0; left--) {
      Packet packet = unacknowledged.removeFirst();
      if (!rail.equals(packet.carrier())) {
        unacknowledged.add(packet);
        continue;
      }
      if (packet.sequence() > acknowledged) {
        addToResend(packet.buffer(), packet.offset(), (int) packet.length(), packet.sequence());
      }
      packet.release(Holder.UNACKNOWLEDGED);
    }
  }

  void discard() {
    unacknowledged.forEach(packet -> packet.release(Holder.UNACKNOWLEDGED));
    unacknowledged.clear();
    toResend.forEach(packet -> packet.release(Holder.UNACKNOWLEDGED));
    toResend.clear();
  }
}
