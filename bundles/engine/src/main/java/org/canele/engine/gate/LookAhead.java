package org.canele.engine.gate;

import java.lang.foreign.MemorySegment;
import org.canele.engine.match.Matcher;
import org.canele.engine.packet.Wire;

/**
 * Has the receives for a packet's next messages brought into the cache together. Among very many
 * receives each look-up misses the cache several times, and one after the other the misses would
 * add up (benchmark matching). It changes no state, so a malformed record only ends it.
 */
final class LookAhead {
  private final long[] tags = new long[32];
  private int covered;

  /** Called for each message of a crowded matcher, whose record starts at {@code at}. */
  void before(Matcher matcher, int peer, MemorySegment buffer, long at, long end) {
    if (--covered > 0) {
      return;
    }
    covered = 0;
    for (long next = at; covered < tags.length && next + Wire.DATA_BYTES <= end; ) {
      int lead = Wire.getInt(buffer, next);
      if (Wire.kind(lead) != Wire.DATA) {
        break;
      }
      tags[covered++] = Wire.getLong(buffer, next + Wire.TAG);
      next += Wire.DATA_BYTES + Wire.length(lead);
    }
    matcher.warm(peer, tags, covered);
  }
}
