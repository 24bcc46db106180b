package org.canele.engine.gate;

/** Events off the usual path that an engine counts. */
public enum Counter {
  /** Packets sent again after their rail closed. */
  RESENT,
  /** Packets dropped because their number had been seen. */
  DUPLICATES,
  /** Packets held because they came before their turn. */
  EARLY,
  /** Pieces asked for again after their rail closed. */
  RESUMED,
  /** Sends that went by rendezvous. */
  ANNOUNCED
}
