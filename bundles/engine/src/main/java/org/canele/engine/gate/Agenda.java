package org.canele.engine.gate;

import java.util.ArrayDeque;
import java.util.Queue;

/** The gates that need attention, so that the cost of a poll does not grow with the idle ones. */
public final class Agenda {
  /** A set of gates in order of arrival, which knows its members by a bit in each. */
  private static final class GateQueue {
    private final Queue<PeerGate> gates = new ArrayDeque<>();
    private final int bit;
    private int size;

    GateQueue(int bit) {
      this.bit = bit;
    }

    boolean contains(PeerGate gate) {
      return (gate.agendaBits & bit) != 0;
    }

    void add(PeerGate gate) {
      if (!contains(gate)) {
        gate.agendaBits |= bit;
        gates.add(gate);
        size++;
      }
    }

    PeerGate remove() {
      PeerGate gate = gates.remove();
      gate.agendaBits &= ~bit;
      size--;
      return gate;
    }
  }

  private final GateQueue due = new GateQueue(1);
  private final GateQueue withoutRoom = new GateQueue(2);
  private final GateQueue bursting = new GateQueue(4);
  private final GateQueue owingAck = new GateQueue(8);

  /** Serves the gates that have become due, until none is. */
  public void serveDue() {
    while (due.size > 0) {
      PeerGate gate = due.remove();
      if (!gate.serve()) {
        withoutRoom.add(gate);
      }
    }
  }

  /** Serves the gates that are due, and those whose track had no room the last time. */
  public void serveAll() {
    while (withoutRoom.size > 0) {
      due.add(withoutRoom.remove());
    }
    serveDue();
  }

  public void endBursts() {
    while (bursting.size > 0) {
      bursting.remove().endBurst();
    }
    serveDue();
  }

  /**
   * Read without the lock, this is exact for the reader's own sends, and the others' are seen to by
   * their own threads or by the next tick.
   */
  public boolean hasBursts() {
    return bursting.size > 0;
  }

  /** Before sleeping: sends the acknowledgements that were waiting for a packet to ride on. */
  public void settleAcks() {
    while (owingAck.size > 0) {
      owingAck.remove().settleAck();
    }
    serveAll();
  }

  void due(PeerGate gate) {
    due.add(gate);
  }

  boolean isBursting(PeerGate gate) {
    return bursting.contains(gate);
  }

  void startBurst(PeerGate gate) {
    bursting.add(gate);
  }

  void owesAck(PeerGate gate) {
    owingAck.add(gate);
  }
}
