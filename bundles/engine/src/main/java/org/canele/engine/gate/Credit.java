package org.canele.engine.gate;

import org.canele.engine.packet.Wire;

/**
 * Credit for eager bytes, in both directions of one gate. The counts are running totals that wrap,
 * so a grant that is lost or repeated does no harm.
 */
final class Credit {
  /** Charged on top of the payload, for the bookkeeping that an unexpected message costs. */
  private static final int MESSAGE_OVERHEAD = 64;

  private final int window;

  private int allowed;
  private int spent;

  private int granted;
  private int reported;
  private int held;

  Credit(int window) {
    this.window = window;
    this.granted = window;
  }

  static int cost(long size) {
    return (int) size + MESSAGE_OVERHEAD;
  }

  int window() {
    return window;
  }

  /** Returns what this end may still spend. */
  int available() {
    return allowed - spent;
  }

  void spend(int size) {
    spent += cost(size);
  }

  void allow(int grant) {
    if (grant - allowed > 0) {
      allowed = grant;
    }
  }

  /** An eager message has come that must wait in engine memory. */
  void hold(int size) {
    held += cost(size);
    Wire.check(held <= window, "more eager data than it had credit for");
  }

  void unhold(int size) {
    held -= cost(size);
  }

  /** An eager message has been received. Returns whether the peer should be told without delay. */
  boolean refund(int size) {
    granted += cost(size);
    return granted - reported >= window >> 2;
  }

  int grant() {
    return granted;
  }

  /** Returns the grant for an outgoing packet. */
  int report() {
    reported = granted;
    return granted;
  }
}
