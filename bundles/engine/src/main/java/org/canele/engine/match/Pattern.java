package org.canele.engine.match;

import org.canele.core.engine.TagSpace;
import org.canele.engine.request.ReceiveRequest;

/**
 * The four patterns of receive: exact, any source, masked tag, and both. Under each pattern a
 * message and the receives that match it have the same key, so matching is a look-up.
 */
final class Pattern {
  static final int COUNT = 4;
  static final int EXACT = 0;
  private static final int ANY_SOURCE = 1;
  private static final int MASKED = 2;

  private Pattern() {}

  static int of(ReceiveRequest receive) {
    return (receive.source() == TagSpace.ANY_SOURCE ? ANY_SOURCE : 0)
        | (receive.isMasked() ? MASKED : 0);
  }

  static int rankKey(int pattern, int source) {
    return (pattern & ANY_SOURCE) == 0 ? source : 0;
  }

  static long tagKey(int pattern, long tag, long mask) {
    return (pattern & MASKED) == 0 ? tag : tag & mask;
  }
}
