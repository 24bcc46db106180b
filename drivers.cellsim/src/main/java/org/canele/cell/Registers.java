package org.canele.cell;

import java.util.ArrayDeque;
import java.util.Deque;

/** One SPE's mailboxes and signal registers. */
final class Registers {
  final Mailbox inbound = new Mailbox(4);
  final Mailbox outbound = new Mailbox(1);
  final Mailbox interrupting = new Mailbox(1);

  private final Signal first = new Signal();
  private final Signal second = new Signal();

  Signal signal(int spe, int register) {
    if (register != 1 && register != 2) {
      throw new RuleViolation(Rule.SIGNAL_REGISTER, spe, "signal register " + register);
    }
    return register == 1 ? first : second;
  }

  /** A queue of words. */
  static final class Mailbox {
    private final Deque<Integer> words = new ArrayDeque<>();
    private final int capacity;

    Mailbox(int capacity) {
      this.capacity = capacity;
    }

    int count() {
      return words.size();
    }

    int room() {
      return capacity - words.size();
    }

    /** In a full mailbox the word takes the place of the newest. */
    void write(int word) {
      if (room() == 0) {
        words.removeLast();
      }
      words.add(word);
    }

    int read() {
      return words.remove();
    }
  }

  /** A word that reading clears. */
  static final class Signal {
    SignalMode mode = SignalMode.OVERWRITE;
    boolean pending;
    private int value;

    void write(int bits) {
      value = mode == SignalMode.OR ? value | bits : bits;
      pending = true;
    }

    int read() {
      int bits = value;
      value = 0;
      pending = false;
      return bits;
    }
  }
}
