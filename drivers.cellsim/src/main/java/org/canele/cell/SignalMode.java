package org.canele.cell;

/** What a signal register does with a value that comes before the last has been read. */
public enum SignalMode {
  OVERWRITE,
  OR
}
