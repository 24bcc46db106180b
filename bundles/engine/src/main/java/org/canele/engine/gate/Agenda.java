package org.canele.engine.gate;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.Queue;
import org.canele.engine.progress.Backlog;
import org.canele.engine.progress.Progress;
import org.jspecify.annotations.Nullable;

/** The gates that need attention, so that the cost of a poll does not grow with the idle ones. */
public final class Agenda implements Backlog {
  private static final int DUE = 1;
  private static final int WITHOUT_ROOM = 2;
  static final int BURSTING = 4;
  private static final int OWING_ACK = 8;

  // A gate has a bit for each queue that it is in, and this has one for each that is not empty.
  private final Queue<PeerGate> due = new ArrayDeque<>();
  private final Queue<PeerGate> withoutRoom = new ArrayDeque<>();
  private final Queue<PeerGate> bursting = new ArrayDeque<>();
  private final Queue<PeerGate> owingAck = new ArrayDeque<>();
  private int occupied;
  private @Nullable Progress progress;

  @Override
  public void reportTo(Progress driver) {
    progress = driver;
  }

  @Override
  public void sendDue() {
    if ((occupied & DUE) != 0) {
      serveUntilNoneIsDue();
    }
  }

  /** Serves the gates that are due, and those whose track had no room the last time. */
  public void serveAll() {
    if ((occupied & (DUE | WITHOUT_ROOM)) != 0) {
      while ((occupied & WITHOUT_ROOM) != 0) {
        due(remove(withoutRoom, WITHOUT_ROOM));
      }
      serveUntilNoneIsDue();
    }
  }

  @Override
  public void endBursts() {
    if ((occupied & (DUE | BURSTING)) != 0) {
      while ((occupied & BURSTING) != 0) {
        remove(bursting, BURSTING).endBurst();
      }
      serveUntilNoneIsDue();
    }
  }

  /**
   * Read without the lock, this is exact for the reader's own sends, and the others' are seen to by
   * their own threads or by the next tick.
   */
  @Override
  public boolean hasBursts() {
    return (occupied & BURSTING) != 0;
  }

  /** Before sleeping: sends the acknowledgements that were waiting for a packet to ride on. */
  public void settleAcks() {
    while ((occupied & OWING_ACK) != 0) {
      remove(owingAck, OWING_ACK).link.settleAck();
    }
    serveAll();
  }

  void due(PeerGate gate) {
    add(due, DUE, gate);
    requireNonNull(progress).addDuty();
  }

  void startBurst(PeerGate gate) {
    add(bursting, BURSTING, gate);
  }

  void owesAck(PeerGate gate) {
    add(owingAck, OWING_ACK, gate);
  }

  private void serveUntilNoneIsDue() {
    while ((occupied & DUE) != 0) {
      PeerGate gate = remove(due, DUE);
      if (!gate.serve()) {
        add(withoutRoom, WITHOUT_ROOM, gate);
      }
    }
  }

  private void add(Queue<PeerGate> queue, int bit, PeerGate gate) {
    if ((gate.agendaBits & bit) == 0) {
      gate.agendaBits |= bit;
      occupied |= bit;
      queue.add(gate);
    }
  }

  private PeerGate remove(Queue<PeerGate> queue, int bit) {
    PeerGate gate = queue.remove();
    gate.agendaBits &= ~bit;
    if (queue.isEmpty()) {
      occupied &= ~bit;
    }
    return gate;
  }
}
