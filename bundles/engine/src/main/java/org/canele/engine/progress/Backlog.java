package org.canele.engine.progress;

/** The sending that has been put off. Every call into the engine looks at it, so it is cheap. */
public interface Backlog {
  /** Has {@link Progress#addDuty} called whenever {@link #sendDue} gets something to do. */
  void reportTo(Progress progress);

  /** Sends what the caller's own actions have made due. */
  void sendDue();

  /** Makes the sends that were held back for packing due, and sends them. */
  void endBursts();

  /** Tells whether {@link #endBursts} has something to do. May be called without the lock. */
  boolean hasBursts();
}
