package org.canele.mpi.request;

import org.canele.Request;
import org.jspecify.annotations.Nullable;

/** Waits that an interrupt does not end, as none ends a call of MPI. The interrupt is kept. */
public final class Waits {
  private Waits() {}

  /** A call that has had no effect if it throws {@link InterruptedException}. */
  @FunctionalInterface
  public interface Retriable<T extends @Nullable Object> {
    /** Makes the call. */
    T call() throws InterruptedException;
  }

  /** Makes {@code call} until it is not interrupted. */
  public static <T extends @Nullable Object> T uninterrupted(Retriable<T> call) {
    try {
      return call.call();
    } catch (InterruptedException later) {
      return afterInterrupt(call);
    }
  }

  /** Makes again a call that has been interrupted, and then restores the interrupt. */
  public static <T extends @Nullable Object> T afterInterrupt(Retriable<T> call) {
    try {
      while (true) {
        try {
          return call.call();
        } catch (InterruptedException again) {
          // One interrupt is restored for all of them.
        }
      }
    } finally {
      Thread.currentThread().interrupt();
    }
  }

  /** Waits for a request, and throws its failure. */
  public static void join(Request request) {
    try {
      request.join();
    } catch (InterruptedException later) {
      afterInterrupt(request::await);
    }
  }
}
