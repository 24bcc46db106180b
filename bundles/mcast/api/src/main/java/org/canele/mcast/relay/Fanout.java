package org.canele.mcast.relay;

import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;

/** One message on its way to the ranks below this one, and the answers of their hops. */
final class Fanout {
  final MemorySegment payload;
  final SortedSet<Integer> missed = new TreeSet<>();

  private final Hops hops;
  private final Consumer<SortedSet<Integer>> done;
  private int open;

  /** {@code done} is given the ranks that were missed. */
  Fanout(Hops hops, MemorySegment payload, Consumer<SortedSet<Integer>> done) {
    this.hops = hops;
    this.payload = payload;
    this.done = done;
  }

  void pass(List<Envelope> branches) {
    open += branches.size() + 1;
    branches.forEach(branch -> hops.begin(this, branch));
    hopEnded();
  }

  void hopEnded() {
    if (--open == 0) {
      done.accept(missed);
    }
  }
}
