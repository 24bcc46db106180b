package org.canele.launcher.runtime;

import java.io.IOException;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.canele.CaneleException;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.core.control.ControlLink;
import org.canele.core.control.ProcessManager;
import org.canele.core.engine.Engine;
import org.canele.launcher.foreign.ForeignRank;
import org.canele.launcher.message.Messages;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.observe.Observation;
import org.canele.launcher.observe.RecordingFiles;
import org.canele.launcher.pmi.LaunchEnvironment;
import org.jspecify.annotations.Nullable;

/** This process as a member of its job: its one framework, started on first use. */
final class Rank {
  static final Rank OF_THIS_PROCESS = new Rank();

  private @Nullable CompletableFuture<Container> starting;
  private volatile @Nullable Observation observation;
  private final RankExit exit = new RankExit();

  private Rank() {}

  /** Returns the running framework, or throws the reason why it did not start. */
  synchronized Container container() {
    if (starting == null) {
      exit.install();
      starting = StartThread.run(this::start);
    }
    return StartThread.join(starting);
  }

  /** The same, for a call of the program's. */
  Container containerForProgram() {
    Container running = container();
    Objects.requireNonNull(observation).programCalls();
    return running;
  }

  RankExit exit() {
    return exit;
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
    JobDirectory directory = joined == null ? directory(configuration) : joined.directory();
    Reports told = new Reports(directory);
    exit.joined(told);
    separateRecordings(configuration, directory, joined);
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
      Engine engine = container.service(Engine.class);
      ControlLink link = container.service(ControlLink.class);
      Observation observing = new Observation(engine, link, configuration, Messages::print);
      observation = observing;
      exit.started(container, engine, observing, told);
    } catch (CaneleException unfit) {
      container.close();
      throw unfit;
    } catch (IOException | InterruptedException failure) {
      container.close();
      throw cannotJoin(failure);
    }
    return container;
  }

  private @Nullable ForeignRank joinForeignJob(Configuration configuration) {
    LaunchEnvironment launch = new LaunchEnvironment(System.getenv());
    // A place that was given wins over variables that may only have been inherited.
    if (configuration.text(JobKeys.RANK).isPresent() || !launch.offersJob()) {
      return null;
    }
    try {
      ForeignRank joined = new ForeignRank(launch, configuration, exit::connected, exit::stop);
      configuration.checkSize(joined.manager().size());
      return joined;
    } catch (IOException failure) {
      throw cannotJoin(failure);
    }
  }

  private static void separateRecordings(
      Configuration configuration, JobDirectory directory, @Nullable ForeignRank joined) {
    if (!Observation.hasRecorder()) {
      return;
    }
    if (joined != null) {
      ProcessManager job = joined.manager();
      new RecordingFiles(job.rank(), job.size(), job.localSize()).separate(() -> true);
    } else if (JobDirectory.named(configuration).isPresent()) {
      int rank = (int) configuration.number(JobKeys.RANK, 0, 0, Integer.MAX_VALUE);
      int size = (int) configuration.number(JobKeys.SIZE, 1, 1, Integer.MAX_VALUE);
      new RecordingFiles(rank, size, size)
          .separate(() -> new Reports(directory).startedLast(rank, size));
    }
  }

  private static CaneleException cannotJoin(Exception failure) {
    return SetupFailure.of("cannot join the launcher's job: " + failure.getMessage());
  }

  private JobDirectory directory(Configuration configuration) {
    JobDirectory given = JobDirectory.named(configuration).orElse(null);
    if (given != null) {
      exit.onEnd(() -> whileNotStarting(() -> {}));
      return given;
    }
    try {
      JobDirectory own = JobDirectory.create();
      exit.onEnd(() -> whileNotStarting(() -> own.remove(configuration)));
      return own;
    } catch (IOException failure) {
      throw SetupFailure.of(String.valueOf(failure.getMessage()));
    }
  }
}
