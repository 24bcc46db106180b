package org.canele.engine.request;

/** What waits for messages of some tags: a receive, a probe or a service. */
public interface Seeker {
  long tag();

  /** Tells whether only the bits in the channel's mask are compared. */
  boolean isMasked();

  /** Tells whether it still wants a message. */
  boolean isWaiting();
}
