package org.canele.tests.swap.rank;

/** What each of two ranks holds of an interface while its provider is replaced. */
interface Held {
  /** Takes handles, and leaves operations pending. Both ranks call it at the same time. */
  void begin(int rank) throws Exception;

  /** Completes those operations, and makes new calls through the old handles. */
  void finish(int rank) throws Exception;

  static void check(boolean holds, String what) {
    if (!holds) {
      throw new AssertionError(what);
    }
  }
}
