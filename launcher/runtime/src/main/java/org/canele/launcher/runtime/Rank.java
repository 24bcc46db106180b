package org.canele.launcher.runtime;

import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import org.canele.CaneleException;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.core.engine.Engine;
import org.jspecify.annotations.Nullable;

/** This process as a member of its job: its one framework, started on first use, and its end. */
final class Rank {
  static final Rank OF_THIS_PROCESS = new Rank();

  private static final Duration FLUSH_AT_EXIT = Duration.ofSeconds(3);

  private @Nullable CompletableFuture<Container> starting;
  private volatile @Nullable Engine engine;

  private Rank() {}

  /** Returns the running framework, or throws the reason why it did not start. */
  synchronized Container container() {
    if (starting == null) {
      starting = StartThread.run(this::start);
    }
    return StartThread.join(starting);
  }

  /** Lets unfinished transfers end, says goodbye, and stops. Returns false if time ran out. */
  boolean finish(Duration timeout) {
    try (Container container = container()) {
      boolean finished = container.service(Engine.class).shutdown(timeout);
      engine = null;
      return finished;
    }
  }

  /** Runs {@code task} while the framework is not starting, and so makes no files. */
  synchronized void whileNotStarting(Runnable task) {
    task.run();
  }

  private Container start() {
    Configuration configuration = Configuration.fromSystemProperties();
    JobDirectory directory = directory(configuration);
    Container container = new Container(configuration, directory);
    try {
      Readiness.check(container, configuration).forEach(new Reports(directory)::warnOnce);
      if (configuration.text(JobKeys.NAME).isPresent()) {
        container.administer();
      }
    } catch (CaneleException unfit) {
      container.close();
      throw unfit;
    }
    engine = container.service(Engine.class);
    return container;
  }

  private JobDirectory directory(Configuration configuration) {
    JobDirectory given = JobDirectory.named(configuration).orElse(null);
    if (given != null) {
      atExit(() -> {});
      return given;
    }
    try {
      JobDirectory own = JobDirectory.create();
      atExit(() -> own.remove(configuration));
      return own;
    } catch (IOException failure) {
      throw SetupFailure.of(String.valueOf(failure.getMessage()));
    }
  }

  /**
   * An exit says no goodbye. Peers would fail on hearing one, perhaps before the launcher has this
   * rank's status, and be blamed in its place.
   */
  private void atExit(Runnable cleanUp) {
    Runnable hook =
        () -> {
          try {
            Engine running = engine;
            if (running != null) {
              running.flush(FLUSH_AT_EXIT);
            }
          } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
          } finally {
            whileNotStarting(cleanUp);
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook, "canele-exit"));
  }
}
