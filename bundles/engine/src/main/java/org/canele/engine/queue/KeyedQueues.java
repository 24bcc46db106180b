package org.canele.engine.queue;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A hash table of first-in-first-out queues, one for each (rank, tag) that has elements. */
@SuppressWarnings({"unchecked", "ReferenceEquality"}) // Only an N is ever added.
public final class KeyedQueues<N extends Node> {
  private static final long GOLDEN = 0x9E3779B97F4A7C15L;

  private @Nullable Node[] buckets = new Node[16];
  private int shift = Long.SIZE - 4;
  private int queues;

  public boolean isEmpty() {
    return queues == 0;
  }

  /** Returns the oldest element under the key. */
  public @Nullable N first(int rank, long tag) {
    return (N) head(bucket(rank, tag), rank, tag);
  }

  /** Removes and returns the oldest element under the key. */
  public @Nullable N take(int rank, long tag) {
    int bucket = bucket(rank, tag);
    Node before = null;
    Node head = buckets[bucket];
    while (head != null && (head.keyTag != tag || head.keyRank != rank)) {
      before = head;
      head = head.sibling;
    }
    if (head == null) {
      return null;
    }
    Node replacement = head.next;
    if (replacement == null) {
      queues--;
      replacement = head.sibling;
    } else {
      replacement.previous = head.previous;
      replacement.sibling = head.sibling;
    }
    if (before == null) {
      buckets[bucket] = replacement;
    } else {
      before.sibling = replacement;
    }
    unlink(head);
    return (N) head;
  }

  public void add(int rank, long tag, N node) {
    node.keyRank = rank;
    node.keyTag = tag;
    int bucket = bucket(rank, tag);
    Node head = head(bucket, rank, tag);
    if (head != null) {
      Node tail = head.previous == null ? head : head.previous;
      tail.next = node;
      node.previous = tail;
      head.previous = node;
      return;
    }
    node.sibling = buckets[bucket];
    buckets[bucket] = node;
    if (++queues * 2 > buckets.length) {
      grow();
    }
  }

  public void remove(N node) {
    Node head = requireNonNull(first(node.keyRank, node.keyTag));
    if (node == head) {
      take(node.keyRank, node.keyTag);
      return;
    }
    requireNonNull(node.previous).next = node.next;
    (node.next == null ? head : node.next).previous = node.previous;
    unlink(node);
  }

  private static void unlink(Node node) {
    node.previous = null;
    node.next = null;
    node.sibling = null;
  }

  /** Returns a copy of all elements, for a loop that changes the table. */
  public List<N> snapshot() {
    List<N> all = new ArrayList<>();
    for (Node first : buckets) {
      for (Node head = first; head != null; head = head.sibling) {
        for (Node node = head; node != null; node = node.next) {
          all.add((N) node);
        }
      }
    }
    return all;
  }

  private @Nullable Node head(int bucket, int rank, long tag) {
    Node head = buckets[bucket];
    while (head != null && (head.keyTag != tag || head.keyRank != rank)) {
      head = head.sibling;
    }
    return head;
  }

  private int bucket(int rank, long tag) {
    return (int) (((tag + rank * GOLDEN) * GOLDEN) >>> shift);
  }

  private void grow() {
    @Nullable Node[] old = buckets;
    buckets = new Node[old.length * 2];
    shift--;
    for (Node first : old) {
      Node head = first;
      while (head != null) {
        Node following = head.sibling;
        int bucket = bucket(head.keyRank, head.keyTag);
        head.sibling = buckets[bucket];
        buckets[bucket] = head;
        head = following;
      }
    }
  }
}
