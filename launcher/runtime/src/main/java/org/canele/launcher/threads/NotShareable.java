package org.canele.launcher.threads;

/** Says why ranks cannot share a program's classes. */
final class NotShareable extends RuntimeException {
  private static final long serialVersionUID = 1;

  NotShareable(String reason) {
    super(reason, null, false, false);
  }
}
