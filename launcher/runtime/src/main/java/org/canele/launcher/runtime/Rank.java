package org.canele.launcher.runtime;

import java.io.IOException;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.canele.CaneleException;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.core.control.ControlLink;
import org.canele.core.engine.Engine;
import org.canele.launcher.foreign.ForeignRank;
import org.canele.launcher.message.Messages;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.observe.Observation;
import org.canele.launcher.pmi.LaunchEnvironment;
import org.jspecify.annotations.Nullable;

/** This process as a member of its job: its one framework, started on first use, and its end. */
final class Rank {
  static final Rank OF_THIS_PROCESS = new Rank();

  private static final Duration FLUSH_AT_EXIT = Duration.ofSeconds(3);

  static final Duration LONGEST_FINISH = Duration.ofMinutes(10);

  /** Under another launcher the rank knows that it is not being stopped, and can take its time. */
  private static final Duration FLUSH_AT_CLEAN_EXIT = Duration.ofMinutes(1);

  private @Nullable CompletableFuture<Container> starting;
  private volatile @Nullable Engine engine;
  private volatile @Nullable ForeignRank foreign;
  private volatile @Nullable Reports reports;
  private volatile @Nullable String duty;
  private volatile @Nullable Observation observation;

  private Rank() {}

  /** Returns the running framework, or throws the reason why it did not start. */
  synchronized Container container() {
    if (starting == null) {
      starting = StartThread.run(this::start);
    }
    return StartThread.join(starting);
  }

  /** Lets unfinished transfers end, says goodbye, and stops. Returns false if time ran out. */
  boolean finish() {
    try (Container container = container()) {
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

  /** Runs {@code task} while the framework is not starting, and so makes no files. */
  synchronized void whileNotStarting(Runnable task) {
    task.run();
  }

  private Container start() {
    Configuration configuration = Configuration.fromSystemProperties();
    if (JobDirectory.named(configuration).isEmpty()) {
      Observation.prepare(configuration);
    }
    ForeignRank joined = joinForeignJob(configuration);
    foreign = joined;
    JobDirectory directory = joined == null ? directory(configuration) : joined.directory();
    Reports told = new Reports(directory);
    reports = told;
    Container container =
        new Container(configuration, directory, joined == null ? null : joined.manager());
    try {
      Readiness.check(container, configuration).forEach(told::warnOnce);
      if (configuration.text(JobKeys.NAME).isPresent()) {
        container.administer();
      }
      if (joined != null) {
        joined.start(container.service(ControlLink.class));
      }
      observation =
          new Observation(
              container.service(Engine.class),
              container.service(ControlLink.class),
              configuration,
              Messages::print);
    } catch (CaneleException unfit) {
      container.close();
      throw unfit;
    } catch (IOException | InterruptedException failure) {
      container.close();
      throw cannotJoin(failure);
    }
    engine = container.service(Engine.class);
    return container;
  }

  private @Nullable ForeignRank joinForeignJob(Configuration configuration) {
    LaunchEnvironment launch = new LaunchEnvironment(System.getenv());
    // A place that was given wins over variables that may only have been inherited.
    if (configuration.text(JobKeys.RANK).isPresent() || !launch.offersJob()) {
      return null;
    }
    try {
      ForeignRank joined = new ForeignRank(launch, configuration, this::settle);
      configuration.checkSize(joined.manager().size());
      return joined;
    } catch (IOException failure) {
      throw cannotJoin(failure);
    }
  }

  private static CaneleException cannotJoin(Exception failure) {
    return SetupFailure.of("cannot join the launcher's job: " + failure.getMessage());
  }

  private void settle(boolean returned) throws InterruptedException {
    Engine running = engine;
    if (running != null && returned) {
      finish();
    } else if (running != null) {
      reportDuty(running);
      running.flush(FLUSH_AT_CLEAN_EXIT);
      observed(Observation::end);
    }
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
            whileNotStarting(cleanUp);
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook, "canele-exit"));
  }
}
