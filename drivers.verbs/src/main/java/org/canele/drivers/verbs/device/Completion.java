package org.canele.drivers.verbs.device;

import org.jspecify.annotations.Nullable;

/** The end of a work request. */
public interface Completion {
  /** Returns the id that it was posted with. */
  long id();

  /** Returns the number of its queue pair. */
  int queuePair();

  /** Returns why it failed, or null. */
  @Nullable String failure();

  /** Returns the bytes that a successful receive took, or that the peer wrote. */
  int bytes();

  /** Returns the word that came with a successful receive. */
  int immediate();
}
