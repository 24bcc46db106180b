package org.canele.engine.gate;

import static org.canele.engine.packet.Wire.check;

/**
 * The most that one peer can make its gate hold, beside its {@link Credit}. A sound peer holds back
 * before, so one that goes past is cut off.
 */
final class Allowance {
  /** Charged on top of an early packet's length. */
  static final int PACKET_OVERHEAD = 128;

  private final PeerGate gate;
  private final int announcements;

  /** The messages that this rank's own receives have taken past that limit. */
  private long matchedPastLimit;

  Allowance(PeerGate gate, int announcements) {
    this.gate = gate;
    this.announcements = announcements;
  }

  /** Returns the number of unreceived announcements that the peer is promised room for. */
  int announcements() {
    return announcements;
  }

  void checkAnnouncements(int held) {
    // A send whose memory has failed is gone at its origin a little before it is here.
    check(held < announcements + announcements / 8 + 1024, "too many announcements");
  }

  void countMatchedPastLimit() {
    matchedPastLimit++;
  }

  /** Each message in either direction has a few control records and pieces. */
  void checkAnswers() {
    long owed = (long) gate.outbox.controlCount() + gate.largeSends.pieceCount();
    check(owed < 4 * underWay() + 65_536, "requests faster than it reads the answers");
  }

  /** Room for all that may be under way, with each record in a packet of its own. */
  void checkEarly(long bytes) {
    long most =
        4L * gate.link.credit.window
            + 768 * underWay()
            + 2 * gate.largeReceives.awaitedInPackets
            + (8 << 20);
    check(bytes <= most, "too much past a packet that is missing");
  }

  private long underWay() {
    return announcements + matchedPastLimit + gate.largeSends.peakCount();
  }
}
