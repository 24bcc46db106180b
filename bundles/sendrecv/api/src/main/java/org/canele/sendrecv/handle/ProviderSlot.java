package org.canele.sendrecv.handle;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.canele.CaneleException;
import org.canele.sendrecv.spi.SendRecvProvider;
import org.jspecify.annotations.Nullable;

/** The provider of the moment. A call made between two providers waits for the next. */
final class ProviderSlot {
  private static final Duration LONGEST_GAP = Duration.ofSeconds(30);

  private volatile @Nullable SendRecvProvider current;

  SendRecvProvider get() {
    SendRecvProvider provider = current;
    return provider != null ? provider : awaitNext();
  }

  synchronized void set(SendRecvProvider provider) {
    current = provider;
    notifyAll();
  }

  synchronized void clear(SendRecvProvider provider) {
    if (provider.equals(current)) {
      current = null;
    }
  }

  /** Interrupts are put off, since non-blocking calls come here too and cannot report one. */
  private synchronized SendRecvProvider awaitNext() {
    long deadlineNs = System.nanoTime() + LONGEST_GAP.toNanos();
    boolean interrupted = false;
    SendRecvProvider provider = current;
    while (provider == null && deadlineNs - System.nanoTime() > 0) {
      try {
        TimeUnit.NANOSECONDS.timedWait(this, deadlineNs - System.nanoTime());
      } catch (InterruptedException later) {
        interrupted = true;
      }
      provider = current;
    }
    if (interrupted) {
      Thread.currentThread().interrupt();
    }
    if (provider == null) {
      throw new CaneleException(
          CaneleException.Reason.SETUP,
          "the sendrecv provider bundle has not been running for "
              + LONGEST_GAP.toSeconds()
              + " s");
    }
    return provider;
  }
}
