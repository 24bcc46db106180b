package org.canele.benchmarks.work;

import java.util.Locale;

/** Where the Java ranks keep their messages. */
public enum Memory {
  /** In direct byte buffers. */
  DIRECT,
  /** In byte arrays. */
  HEAP;

  @Override
  public String toString() {
    return name().toLowerCase(Locale.ROOT);
  }
}
