package org.canele.mcast.relay;

import org.canele.Request;
import org.canele.Status;

/** Reads requests that have ended, which is all that a step may do with one. */
final class Ended {
  private Ended() {}

  /** Returns the request's status, or throws its failure. */
  static Status status(Request request) {
    try {
      return request.await();
    } catch (InterruptedException impossible) {
      throw new AssertionError("a request that had ended was waited for", impossible);
    }
  }
}
