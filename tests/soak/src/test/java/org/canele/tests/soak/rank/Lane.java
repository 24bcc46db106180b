package org.canele.tests.soak.rank;

/** A way of sending and receiving. All lanes share one channel, told apart by their tags. */
enum Lane {
  /** Blocking calls on arrays; one receiver takes any source and any number. */
  BLOCKING,
  /** Windows of requests on native memory, posted ahead with the same wildcards. */
  WINDOWED,
  /** Synchronous sends from a virtual thread; a thread for each source claims one exact tag. */
  CLAIMED;

  /** The bits of a tag that name its lane. The others number the message. */
  static final long MASK = -1L << 40;

  long tag(long number) {
    return (long) ordinal() << 40 | (this == CLAIMED ? 0 : number);
  }
}
