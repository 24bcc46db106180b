package org.canele.engine.match;

import java.util.ArrayList;
import java.util.List;
import org.canele.engine.queue.KeyedQueues;
import org.canele.engine.queue.Node;
import org.canele.engine.queue.NodeList;
import org.canele.engine.request.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/**
 * The messages of one channel that wait for a receive. There is an index for each {@link Pattern}
 * that has had to look past the oldest message, so a program pays only for those it needs.
 */
final class Unexpected {
  /** A message's place in one index. */
  static final class Entry extends Node {
    private final Arrival arrival;
    private final Index index;
    private final @Nullable Entry other;

    private Entry(Arrival arrival, Index index) {
      this.arrival = arrival;
      this.index = index;
      this.other = arrival.entries;
    }
  }

  private record Index(int pattern, long mask, KeyedQueues<Entry> queues) {
    void add(Arrival arrival) {
      Entry entry = new Entry(arrival, this);
      arrival.entries = entry;
      queues.add(
          Pattern.rankKey(pattern, arrival.source),
          Pattern.tagKey(pattern, arrival.tag, mask),
          entry);
    }
  }

  private final NodeList<Arrival> arrivals = new NodeList<>();
  private final List<Index> indexes = new ArrayList<>();

  boolean isEmpty() {
    return arrivals.isEmpty();
  }

  void add(Arrival arrival) {
    arrival.waitingIn = this;
    arrivals.add(arrival);
    for (int i = 0; i < indexes.size(); i++) {
      indexes.get(i).add(arrival);
    }
  }

  /** Returns the oldest message that matches. */
  @Nullable Arrival find(ReceiveRequest receive, long mask) {
    Arrival oldest = arrivals.first();
    if (oldest == null || receive.matches(oldest.source, oldest.tag, mask)) {
      return oldest;
    }
    int pattern = Pattern.of(receive);
    Entry entry =
        index(pattern, mask)
            .queues()
            .first(
                Pattern.rankKey(pattern, receive.source()),
                Pattern.tagKey(pattern, receive.tag(), mask));
    return entry == null ? null : entry.arrival;
  }

  void remove(Arrival arrival) {
    arrival.waitingIn = null;
    arrivals.remove(arrival);
    for (Entry entry = arrival.entries; entry != null; entry = entry.other) {
      entry.index.queues().remove(entry);
    }
    arrival.entries = null;
  }

  List<Arrival> snapshot() {
    return arrivals.snapshot();
  }

  /** Forgets the indexes, when the channel opens again with another mask. */
  void dropIndexes() {
    if (!indexes.isEmpty()) {
      indexes.clear();
      snapshot().forEach(arrival -> arrival.entries = null);
    }
  }

  private Index index(int pattern, long mask) {
    for (int i = 0; i < indexes.size(); i++) {
      if (indexes.get(i).pattern() == pattern) {
        return indexes.get(i);
      }
    }
    Index index = new Index(pattern, mask, new KeyedQueues<>());
    snapshot().forEach(index::add);
    indexes.add(index);
    return index;
  }
}
