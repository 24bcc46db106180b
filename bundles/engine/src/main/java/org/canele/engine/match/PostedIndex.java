package org.canele.engine.match;

import java.util.ArrayList;
import java.util.List;
import org.canele.engine.queue.KeyedQueues;
import org.canele.engine.request.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** Receives that wait for a message, in one table for each {@link Pattern}. */
final class PostedIndex implements ReceiveRequest.Keeper {

  private final KeyedQueues<ReceiveRequest> exact = new KeyedQueues<>();
  private final List<KeyedQueues<ReceiveRequest>> tables =
      List.of(exact, new KeyedQueues<>(), new KeyedQueues<>(), new KeyedQueues<>());
  private int wildcards;
  private long nextOrder;

  void add(ReceiveRequest receive, long mask) {
    int pattern = Pattern.of(receive);
    receive.keptBy(this, nextOrder++);
    if (pattern == Pattern.EXACT) {
      exact.add(receive.source(), receive.tag(), receive);
    } else {
      int rank = Pattern.rankKey(pattern, receive.source());
      tables.get(pattern).add(rank, Pattern.tagKey(pattern, receive.tag(), mask), receive);
      wildcards++;
    }
  }

  /** Removes and returns the oldest receive that matches, of whichever pattern. */
  @Nullable ReceiveRequest take(int source, long tag, long mask) {
    if (wildcards == 0) {
      return exact.isEmpty() ? null : exact.take(source, tag);
    }
    ReceiveRequest oldest = first(source, tag, mask);
    if (oldest != null) {
      remove(oldest);
    }
    return oldest;
  }

  @Nullable ReceiveRequest first(int source, long tag, long mask) {
    ReceiveRequest oldest = exact.first(source, tag);
    for (int pattern = 1; pattern < Pattern.COUNT; pattern++) {
      ReceiveRequest first =
          tables
              .get(pattern)
              .first(Pattern.rankKey(pattern, source), Pattern.tagKey(pattern, tag, mask));
      if (first != null && (oldest == null || first.order() < oldest.order())) {
        oldest = first;
      }
    }
    return oldest;
  }

  @Override
  public void remove(ReceiveRequest receive) {
    int pattern = Pattern.of(receive);
    if (pattern == Pattern.EXACT) {
      exact.remove(receive);
    } else {
      tables.get(pattern).remove(receive);
      wildcards--;
    }
  }

  List<ReceiveRequest> snapshot() {
    List<ReceiveRequest> all = new ArrayList<>();
    tables.forEach(table -> all.addAll(table.snapshot()));
    return all;
  }
}
