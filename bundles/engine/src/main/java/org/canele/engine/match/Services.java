package org.canele.engine.match;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The services of one channel. */
final class Services {
  private final Map<Long, Service> byTag = new HashMap<>();
  private @Nullable Service masked;

  void add(Service service) {
    if (service.isMasked() ? masked != null : byTag.containsKey(service.tag())) {
      throw new IllegalStateException(
          (service.isMasked() ? "a masked tag" : "the tag " + service.tag())
              + " is served already on this channel");
    }
    if (service.isMasked()) {
      masked = service;
    } else {
      byTag.put(service.tag(), service);
    }
  }

  void remove(Service service) {
    service.ended = true;
    byTag.remove(service.tag(), service);
    if (service.equals(masked)) {
      masked = null;
    }
  }

  void endAll() {
    byTag.values().forEach(service -> service.ended = true);
    if (masked != null) {
      masked.ended = true;
    }
  }

  @Nullable Service find(long tag, long mask) {
    Service exact = byTag.isEmpty() ? null : byTag.get(tag);
    return exact == null && masked != null && ((tag ^ masked.tag()) & mask) == 0 ? masked : exact;
  }
}
