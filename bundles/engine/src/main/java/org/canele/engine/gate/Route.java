package org.canele.engine.gate;

import org.canele.engine.match.Matcher;
import org.canele.engine.progress.Progress;
import org.canele.engine.request.Failure;
import org.canele.engine.request.ReceiveRequest;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/** The way to one rank, which may be this one. */
public abstract sealed class Route permits PeerGate, SelfGate {
  /** Why nothing more passes, once that is so. */
  @Nullable Failure ending;

  /**
   * Sends a short message with no request, if nothing stands in its way.
   *
   * @param burst whether the send is non-blocking, and so may wait to share a packet with the next
   * @return false if it must go through {@link #submit} after all
   */
  public boolean trySend(
      long channel, long tag, Object memory, long offset, long size, boolean burst) {
    return false;
  }

  /** Takes a send that has a request. */
  public abstract void submit(SendRequest send, boolean burst);

  /**
   * Polls while a send of this size lacks credit. A rank that only sends reads no grants otherwise.
   */
  public void fetchCredit(long size, Progress progress) {}

  /** A receive that names this rank has been posted, and must not wait for ever if that ends. */
  public void expect(ReceiveRequest receive, Matcher matcher) {}

  /** An eager message from this rank, which had to wait, has been received. */
  abstract void refund(int size);
}
