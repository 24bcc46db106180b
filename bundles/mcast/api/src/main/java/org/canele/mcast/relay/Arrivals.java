package org.canele.mcast.relay;

import java.util.Comparator;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import org.canele.Request;

/**
 * Puts one origin's multicasts, which take different trees, back in order, and drops a second copy.
 * It belongs to the engine's steps.
 */
final class Arrivals {
  private final Queue<Relay> early = new PriorityQueue<>(Comparator.comparingLong(Relay::number));
  private long latest;

  /** The latest delivery, if there has been one. It ends when its copy is no longer needed. */
  private List<Request> delivery = List.of();

  void add(Relay relay) {
    early.add(relay);
    while (!early.isEmpty() && early.element().after() <= latest) {
      Relay next = early.remove();
      List<Request> before = delivery;
      if (next.number() > latest) {
        latest = next.number();
        next.deliver().ifPresent(request -> delivery = List.of(request));
      }
      next.answerAfter(before);
    }
  }
}
