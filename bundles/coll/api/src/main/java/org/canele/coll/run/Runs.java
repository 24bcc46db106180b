package org.canele.coll.run;

import java.util.Queue;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.atomic.AtomicReference;
import org.jspecify.annotations.Nullable;

/**
 * The runs that are not in use, with their scratch memory. All groups on an engine share them, so
 * that memory follows the calls under way. Any thread may call any method.
 */
public final class Runs {
  private static final int MOST_KEPT = 7;

  /** All that a program with one call at a time ever touches. */
  private final AtomicReference<@Nullable Run> nearest = new AtomicReference<>();

  private final Queue<Run> others = new ArrayBlockingQueue<>(MOST_KEPT);

  Run take() {
    Run run = nearest.getAndSet(null);
    if (run == null) {
      run = others.poll();
    }
    return run != null ? run : new Run(this);
  }

  void give(Run run) {
    // A race here only drops a run, which is cheaper than an atomic update (benchmark collectives).
    if (nearest.getOpaque() == null) {
      nearest.setRelease(run);
    } else {
      others.offer(run);
    }
  }
}
