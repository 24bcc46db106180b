package org.canele.engine.gate;

import java.util.function.IntConsumer;

/** What an interface does when a peer ends or restarts. Both are called with the lock held. */
public final class EndWatcher {
  final IntConsumer ended;
  final IntConsumer restarted;

  public EndWatcher(IntConsumer ended, IntConsumer restarted) {
    this.ended = ended;
    this.restarted = restarted;
  }
}
