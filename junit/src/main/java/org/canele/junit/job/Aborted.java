package org.canele.junit.job;

/** Thrown in place of the exit that a fatal error or an abort would cause. */
public final class Aborted extends Error {
  private static final long serialVersionUID = 1;

  Aborted(String reason, int status) {
    super(reason + "; exit status " + status);
  }
}
