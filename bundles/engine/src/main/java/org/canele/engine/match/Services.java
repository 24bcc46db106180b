package org.canele.engine.match;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The handlers of one channel, which claim what no posted receive takes. */
final class Services {
  private final Map<Long, Consumer<Arrival>> byTag = new HashMap<>();
  private @Nullable Consumer<Arrival> masked;
  private long maskedTag;

  void add(long tag, boolean isMasked, Consumer<Arrival> handler) {
    if (isMasked ? masked != null : byTag.containsKey(tag)) {
      throw new IllegalStateException(
          (isMasked ? "a masked tag" : "the tag " + tag) + " is served already on this channel");
    }
    if (isMasked) {
      masked = handler;
      maskedTag = tag;
    } else {
      byTag.put(tag, handler);
    }
  }

  void remove(long tag, Consumer<Arrival> handler) {
    byTag.remove(tag, handler);
    if (handler.equals(masked)) {
      masked = null;
    }
  }

  @Nullable Consumer<Arrival> find(long tag, long mask) {
    Consumer<Arrival> exact = byTag.isEmpty() ? null : byTag.get(tag);
    return exact == null && ((tag ^ maskedTag) & mask) == 0 ? masked : exact;
  }
}
