package org.canele.kit;

import java.time.Duration;
import org.awaitility.Awaitility;
import org.awaitility.core.ThrowingRunnable;

/** Waits for what other threads will bring about. */
public final class Eventually {
  private Eventually() {}

  /** Repeats {@code assertion} until it passes, and fails if that takes far too long. */
  public static void holds(ThrowingRunnable assertion) {
    Awaitility.await()
        .pollInSameThread()
        .dontCatchUncaughtExceptions()
        .pollDelay(Duration.ZERO)
        .pollInterval(Duration.ofMillis(2))
        .atMost(Duration.ofSeconds(20))
        .untilAsserted(assertion);
  }
}
