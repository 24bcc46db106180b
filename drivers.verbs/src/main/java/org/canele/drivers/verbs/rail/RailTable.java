package org.canele.drivers.verbs.rail;

import java.util.Arrays;
import java.util.List;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Rails by the number of their queue pair. A look-up takes no lock and allocates nothing. */
final class RailTable {
  private final TreeMap<Integer, VerbsRail> rails = new TreeMap<>();
  private volatile Snapshot snapshot = new Snapshot();

  private final class Snapshot {
    final int[] numbers = rails.keySet().stream().mapToInt(Integer::intValue).toArray();
    final List<VerbsRail> values = List.copyOf(rails.values());
  }

  synchronized void add(VerbsRail rail) {
    rails.put(rail.identity().number(), rail);
    snapshot = new Snapshot();
  }

  synchronized void remove(VerbsRail rail) {
    rails.remove(rail.identity().number(), rail);
    snapshot = new Snapshot();
  }

  @Nullable VerbsRail find(int number) {
    Snapshot now = snapshot;
    int index = Arrays.binarySearch(now.numbers, number);
    return index < 0 ? null : now.values.get(index);
  }

  List<VerbsRail> all() {
    return snapshot.values;
  }
}
