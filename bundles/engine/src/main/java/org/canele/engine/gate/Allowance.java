package org.canele.engine.gate;

import static org.canele.engine.packet.Wire.check;

/**
 * The most that one peer can make its gate hold, beside its {@link Credit}. A sound peer with the
 * same settings holds back long before, so one that goes past is cut off.
 */
final class Allowance {
  /** Charged on top of an early packet's length. */
  static final int PACKET_OVERHEAD = 128;

  /** An announcement takes about a third of this, with its header and its place in the index. */
  private static final int HEAP_BYTES_PER_ANNOUNCEMENT = 1024;

  private static final long MOST_IN_HEAP =
      Runtime.getRuntime().maxMemory() / HEAP_BYTES_PER_ANNOUNCEMENT;

  /** So that one peer's flood does not fail the sends of another. */
  private static final int ALWAYS_ROOM_FOR = 1024;

  private static final String SAME_SETTING =
      " (canele.engine.announcements must be the same on all ranks)";
  private static final String ANNOUNCED = "too many announcements" + SAME_SETTING;
  private static final String UNREAD = "requests faster than it reads the answers" + SAME_SETTING;
  private static final String EARLY = "too much past a packet that is missing" + SAME_SETTING;

  private final GateContext context;
  private final PeerGate gate;
  private final int atFirst;

  Allowance(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
    atFirst = context.settings().maxAnnouncements();
  }

  /** A sender may be done with a message a little before its receiver is. */
  private long announcements() {
    long most = Math.max(atFirst, context.settings().maxAnnouncements());
    return most + most / 8 + 1024;
  }

  void checkAnnouncements(int held) {
    check(held < announcements(), ANNOUNCED);
  }

  /** Only the receiver knows its heap and its other peers, so past this it refuses the message. */
  boolean fitsHeap(int held) {
    return held <= ALWAYS_ROOM_FOR || context.announcementsHeld <= MOST_IN_HEAP;
  }

  /** Each message in either direction has a few control records and pieces. */
  void checkAnswers() {
    long owed = (long) gate.outbox.controlCount() + gate.largeSends.pieceCount();
    check(owed < 4 * announcements() + 65_536, UNREAD);
  }

  /** Room for all that may be under way, with each record in a packet of its own. */
  void checkEarly(long bytes) {
    long most =
        4L * gate.credit.window()
            + 768 * announcements()
            + 2 * gate.largeReceives.awaitedInPackets
            + (8 << 20);
    check(bytes <= most, EARLY);
  }
}
