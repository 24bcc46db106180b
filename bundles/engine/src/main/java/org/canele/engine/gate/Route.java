package org.canele.engine.gate;

import org.canele.engine.request.Failure;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/** The way to one rank, which may be this one. */
public abstract sealed class Route permits PeerGate, SelfGate {
  @Nullable Failure ending;

  /**
   * Sends a small message with no request, if nothing stands in its way.
   *
   * @return false if it must go through {@link #submit} after all
   */
  public abstract boolean trySend(long channel, long tag, Object memory, long offset, long size);

  /** As {@link #trySend}, but the message may be held back as by {@link #submitInBurst}. */
  public abstract boolean trySendInBurst(
      long channel, long tag, Object memory, long offset, long size);

  /** Takes a send that should leave as soon as it can. */
  public abstract void submit(SendRequest send);

  /** Takes a non-blocking send, which may be held back to share a packet with those that follow. */
  public abstract void submitInBurst(SendRequest send);

  /** Tells whether a send of this size would find no credit, of which a poll may bring more. */
  public abstract boolean lacksCredit(long size);

  /** An eager message from this rank, which had to wait, has been received. */
  abstract void refund(int size);
}
