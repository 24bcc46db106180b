package org.canele.launcher.runtime;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;
import org.canele.CaneleException;

/**
 * Starts bundles on a thread apart. The threads that they make inherit being daemons, and the
 * caller's interrupts stay out of their I/O.
 */
final class StartThread {
  private StartThread() {}

  static <T> CompletableFuture<T> run(Supplier<T> work) {
    return CompletableFuture.supplyAsync(
        work, task -> Thread.ofPlatform().name("canele-start").daemon().start(task));
  }

  /** Returns the result, or throws the reason why there is none. */
  static <T> T join(CompletableFuture<T> running) {
    try {
      return running.join();
    } catch (CompletionException failure) {
      if (failure.getCause() instanceof CaneleException cause) {
        throw new CaneleException(cause.reason(), String.valueOf(cause.getMessage()), cause);
      }
      throw failure;
    }
  }
}
