package org.canele.engine.packet;

/** Who keeps a wrapper out of its pool. Each holds a given wrapper at most once. */
public enum Holder {
  /** The engine is building it, or has it queued for a rail. */
  ENGINE,
  /** A driver has it, until it calls {@code complete} or its rail closes. */
  COMPLETION,
  /** It may have to be sent again, until the peer acknowledges it. */
  UNACKNOWLEDGED,

  /** It stands for what a driver prepares of a large send, until that send ends. */
  PREFETCH;

  @SuppressWarnings("EnumOrdinal") // The bits never leave the process.
  int bit() {
    return 1 << ordinal();
  }
}
