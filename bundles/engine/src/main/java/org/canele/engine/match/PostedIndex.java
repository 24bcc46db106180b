package org.canele.engine.match;

import java.util.ArrayList;
import java.util.List;
import org.canele.engine.queue.KeyedQueues;
import org.canele.engine.queue.Node;
import org.canele.engine.queue.NodeList;
import org.canele.engine.request.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** Receives that wait for a message, in one table for each {@link Pattern}. */
final class PostedIndex implements ReceiveRequest.Keeper {
  private static final int CROWD = 16 * 1024;
  private static final int WARMED_AT_ONCE = 32;

  private final KeyedQueues<ReceiveRequest> exact = new KeyedQueues<>();
  private final List<KeyedQueues<ReceiveRequest>> tables =
      List.of(exact, new KeyedQueues<>(), new KeyedQueues<>(), new KeyedQueues<>());
  private int wildcards;
  private long nextOrder;

  /** Takes what {@link #warm} reads, or the compiler would drop the reading. */
  @SuppressWarnings("UnusedVariable")
  private long sink;

  boolean isEmpty() {
    return wildcards + exact.keys() == 0;
  }

  boolean isCrowded() {
    return wildcards + exact.keys() > CROWD;
  }

  /** Brings the places of some receives of a list into the cache, and returns how many. */
  int warmForAdding(@Nullable ReceiveRequest first, long mask) {
    int count = 0;
    long sum = 0;
    for (ReceiveRequest next = first;
        next != null && count < WARMED_AT_ONCE;
        next = NodeList.after(next)) {
      int pattern = Pattern.of(next);
      sum +=
          tables
              .get(pattern)
              .touchSlot(
                  Pattern.rankKey(pattern, next.source()),
                  Pattern.tagKey(pattern, next.tag(), mask));
      count++;
    }
    sink = sum;
    return count;
  }

  /** In three rounds, so that no read of a round has to wait for another. */
  void warm(int source, long[] tags, int count, long mask) {
    long sum = 0;
    for (int pattern = 0; pattern < Pattern.COUNT; pattern++) {
      KeyedQueues<ReceiveRequest> table = tables.get(pattern);
      int rank = Pattern.rankKey(pattern, source);
      for (int i = 0; i < count; i++) {
        sum += table.touchSlot(rank, Pattern.tagKey(pattern, tags[i], mask));
      }
    }
    int guesses = 0;
    @Nullable Node[] found = new Node[Pattern.COUNT * count];
    for (int pattern = 0; pattern < Pattern.COUNT; pattern++) {
      KeyedQueues<ReceiveRequest> table = tables.get(pattern);
      int rank = Pattern.rankKey(pattern, source);
      for (int i = 0; i < count; i++) {
        guesses = table.guessFirst(rank, Pattern.tagKey(pattern, tags[i], mask), found, guesses);
      }
    }
    for (int i = 0; i < guesses; i++) {
      if (found[i] instanceof ReceiveRequest likely) {
        // Fields from all over the object, which spans cache lines.
        sum += KeyedQueues.touchKey(likely) + likely.size() + likely.order() + likely.source();
      }
    }
    sink = sum;
  }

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
