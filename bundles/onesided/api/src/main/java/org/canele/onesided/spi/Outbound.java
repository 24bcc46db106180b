package org.canele.onesided.spi;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicInteger;
import org.canele.Request;
import org.jspecify.annotations.Nullable;

/** This rank's operations on one target. Its monitor guards it and its tickets. */
public final class Outbound {
  public final Station station;
  public final int peer;

  /** The operations that have not finished, oldest first. They finish in that order. */
  public final Deque<Ticket> open = new ArrayDeque<>();

  /** The commands that the target has not answered, oldest first. */
  public final Deque<Ticket.Part> unanswered = new ArrayDeque<>();

  /** The number of open operations, for reading without the monitor. */
  public final AtomicInteger pending = new AtomicInteger();

  /** The number of those that touch a region, which a plain load or store must not overtake. */
  public final AtomicInteger touching = new AtomicInteger();

  /** It starts at random, so that an answer to this rank's last incarnation matches nothing. */
  public long nextSequence = ThreadLocalRandom.current().nextLong(1, 1L << 55);

  public long nextCompletion;

  /** A receive that nothing matches, and that fails when the peer ends. */
  public @Nullable Request watch;

  Outbound(Station station, int peer) {
    this.station = station;
    this.peer = peer;
  }

  /** Tells whether every operation has finished. */
  public boolean isIdle() {
    return pending.get() == 0;
  }
}
