package org.canele.launcher.syntax;

/** A command line does not have the form that its command takes. */
public final class UsageException extends RuntimeException {
  private static final long serialVersionUID = 1;

  /** Takes a message that names the mistake. */
  public UsageException(String message) {
    super(message);
  }
}
