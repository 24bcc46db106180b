package org.canele;

import org.jspecify.annotations.Nullable;

/**
 * A message could not be sent or received, or the library could not start. Arguments that are wrong
 * on their face raise the JDK's usual exceptions instead.
 */
public final class CaneleException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** What went wrong. Later releases may add reasons. */
  public enum Reason {
    /** The message was longer than its receive, which holds the part that fits. */
    TRUNCATED,
    /** The request was withdrawn before it matched. */
    CANCELLED,
    /** The memory at one end could not be reached, as when its arena has been closed. */
    MEMORY,
    /** The peer has ended, or there is no route to it. */
    PEER_GONE,
    /** The channel or the engine has been closed. */
    CLOSED,
    /** A stated limit was reached. */
    LIMIT,
    /** A setting is wrong, or a part of the library cannot run here. */
    SETUP,
    /** The peer would not do it: it has no such region or queue, or its handler failed. */
    REFUSED
  }

  private final Reason reason;

  /** Makes a failure that has no other exception behind it. */
  public CaneleException(Reason reason, String message) {
    this(reason, message, null);
  }

  /** Makes a failure that {@code cause} led to. */
  public CaneleException(Reason reason, String message, @Nullable Throwable cause) {
    super(message, cause);
    this.reason = reason;
  }

  /** Returns what went wrong, for a program to act on. */
  public Reason reason() {
    return reason;
  }
}
