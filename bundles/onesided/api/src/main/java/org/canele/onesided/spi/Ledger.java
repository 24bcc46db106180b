package org.canele.onesided.spi;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.canele.CaneleException;
import org.jspecify.annotations.Nullable;

/**
 * The failures of one domain's operations that await a fence: the first for each target, and the
 * number of the rest. Any thread may call any method.
 */
public final class Ledger {
  private final Map<Integer, Entry> entries = new ConcurrentHashMap<>();

  private record Entry(CaneleException first, long others) {}

  /** Notes a failure. */
  public void add(int peer, CaneleException failure) {
    entries.merge(
        peer, new Entry(failure, 0), (old, _) -> new Entry(old.first(), old.others() + 1));
  }

  /** Returns and forgets what has failed at {@code peer}, or null if nothing has. */
  public @Nullable CaneleException take(int peer) {
    Entry entry = entries.isEmpty() ? null : entries.remove(peer);
    if (entry == null) {
      return null;
    }
    CaneleException first = entry.first();
    String rest = entry.others() == 0 ? "" : " (and " + entry.others() + " more failed there)";
    return new CaneleException(first.reason(), first.getMessage() + rest, first.getCause());
  }

  /** Forgets all failures, and returns one with those at other targets suppressed in it. */
  public @Nullable CaneleException takeAll() {
    CaneleException first = null;
    for (int peer : entries.keySet()) {
      CaneleException failure = take(peer);
      if (first == null) {
        first = failure;
      } else if (failure != null) {
        first.addSuppressed(failure);
      }
    }
    return first;
  }
}
