package org.canele.launcher.runtime;

import java.time.Duration;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.canele.core.engine.Engine;
import org.canele.launcher.foreign.ForeignRank;
import org.canele.launcher.message.Messages;
import org.canele.launcher.observe.Observation;
import org.jspecify.annotations.Nullable;

/**
 * The ways in which a rank ends. One can come at any moment and on any thread, so {@link Rank}
 * hands over each part as soon as it has started.
 */
final class RankExit {
  private static final Duration FLUSH_AT_EXIT = Duration.ofSeconds(3);

  private static final Duration LONGEST_FINISH = Duration.ofMinutes(10);

  /** Under another launcher the rank knows that it is not being stopped, and can take its time. */
  private static final Duration FLUSH_AT_CLEAN_EXIT = Duration.ofMinutes(1);

  private final Supplier<Container> framework;
  private volatile @Nullable Engine engine;
  private volatile @Nullable ForeignRank foreign;
  private volatile @Nullable Reports reports;
  private volatile @Nullable String duty;
  private volatile @Nullable Observation observation;

  RankExit(Supplier<Container> framework) {
    this.framework = framework;
  }

  void joined(@Nullable ForeignRank job, Reports told) {
    foreign = job;
    reports = told;
  }

  void started(Engine running, Observation watching) {
    observation = watching;
    engine = running;
  }

  /** Lets unfinished transfers end, says goodbye, and stops. Returns false if time ran out. */
  boolean finish() {
    try (Container container = framework.get()) {
      Engine running = container.service(Engine.class);
      reportDuty(running);
      observed(Observation::finishing);
      boolean finished = running.shutdown(LONGEST_FINISH);
      observed(Observation::end);
      engine = null;
      ForeignRank joined = foreign;
      if (!finished) {
        Messages.print(
            "rank %d: transfers were still unfinished %d minutes after main returned"
                .formatted(running.rank(), LONGEST_FINISH.toMinutes()));
      } else if (joined != null) {
        joined.leave();
      }
      return finished;
    }
  }

  /** See {@link org.canele.core.engine.ServiceLocator#abort}. */
  void abort(int status) {
    ForeignRank joined = foreign;
    Reports told = reports;
    Engine running = engine;
    if (joined != null) {
      joined.abort();
    } else if (told != null && running != null) {
      told.abort(running.rank());
    }
    System.exit(status);
  }

  /** See {@link org.canele.core.engine.ServiceLocator#owe}. */
  void owe(@Nullable String owed) {
    duty = owed;
  }

  /** Reports a failure to start, which all ranks on this machine may have, once. */
  void reportOnce(String failure) {
    Reports told = reports;
    if (told == null) {
      Messages.print(failure);
    } else {
      told.warnOnce(failure);
    }
  }

  /** See {@link ForeignRank.Program#settle}. */
  void settle(boolean returned) throws InterruptedException {
    Engine running = engine;
    if (running != null && returned) {
      finish();
    } else if (running != null) {
      reportDuty(running);
      running.flush(FLUSH_AT_CLEAN_EXIT);
      observed(Observation::end);
    }
  }

  /**
   * An exit says no goodbye. Peers would fail on hearing one, perhaps before the launcher has this
   * rank's status, and be blamed in its place.
   */
  void addHook(Runnable cleanUp) {
    Runnable hook =
        () -> {
          try {
            Engine running = engine;
            Reports told = reports;
            String owed = duty;
            if (running != null && told != null && owed != null) {
              // Only the launcher will know the status, and so whether this is worth a word.
              told.neglected(running.rank(), owed);
            }
            if (running != null) {
              running.flush(FLUSH_AT_EXIT);
            }
          } catch (InterruptedException hurried) {
            Thread.currentThread().interrupt();
          } finally {
            observed(Observation::end);
            cleanUp.run();
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook, "canele-exit"));
  }

  private void observed(Consumer<Observation> news) {
    Optional.ofNullable(observation).ifPresent(news);
  }

  private void reportDuty(Engine running) {
    String owed = duty;
    duty = null;
    if (owed != null) {
      Messages.print(Reports.neglect(running.rank(), owed));
    }
  }
}
