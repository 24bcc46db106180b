package org.canele.engine;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import org.canele.engine.progress.Awaitable;
import org.canele.engine.progress.Progress;
import org.canele.engine.progress.Progress.Outcome;
import org.canele.engine.progress.Sleepers;

/**
 * A wait for a state of the whole engine. Nothing signals it, so that no busy path need think of
 * it; the waiter looks again at growing intervals.
 */
record Settling(BooleanSupplier settled, Sleepers sleepers) implements Awaitable {
  private static final long FIRST_INTERVAL_NS = TimeUnit.MILLISECONDS.toNanos(1);
  private static final long LONGEST_INTERVAL_NS = TimeUnit.MILLISECONDS.toNanos(250);

  static Outcome await(Progress progress, Duration timeout, BooleanSupplier settled) {
    Settling condition = new Settling(settled, new Sleepers());
    long timeoutNs = TimeUnit.NANOSECONDS.convert(timeout);
    long startNs = System.nanoTime();
    for (long intervalNs = FIRST_INTERVAL_NS; ; ) {
      long leftNs = timeoutNs - (System.nanoTime() - startNs);
      Outcome outcome = progress.await(condition, Math.min(intervalNs, leftNs));
      if (outcome != Outcome.TIMED_OUT || leftNs <= intervalNs) {
        return outcome;
      }
      intervalNs = Math.min(intervalNs * 2, LONGEST_INTERVAL_NS);
    }
  }

  @Override
  public boolean isReady() {
    return settled.getAsBoolean();
  }
}
