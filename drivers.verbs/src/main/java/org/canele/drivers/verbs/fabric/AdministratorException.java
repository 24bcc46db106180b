package org.canele.drivers.verbs.fabric;

import java.io.IOException;

/** A query that gave no list of paths. */
public final class AdministratorException extends IOException {
  private static final long serialVersionUID = 1;

  private final Reason reason;

  /** What a caller can make of it. */
  public enum Reason {
    /** There is no administrator, no way to it, or no answer in time. */
    UNAVAILABLE,
    /** It asks to be tried again. */
    BUSY,
    /** It does not know this kind of query. */
    UNSUPPORTED,
    /** It has said no. */
    REFUSED,
    /** Its answer is short, or makes no sense. */
    MALFORMED
  }

  /** Takes a message that stands alone. */
  public AdministratorException(Reason reason, String message) {
    super(message);
    this.reason = reason;
  }

  /** Returns the kind of failure. */
  public Reason reason() {
    return reason;
  }
}
