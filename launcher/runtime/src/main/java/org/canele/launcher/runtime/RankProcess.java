package org.canele.launcher.runtime;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.canele.CaneleException;
import org.canele.admin.OrderServer;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.core.control.ControlLink;
import org.canele.core.control.ProcessManager;
import org.canele.core.engine.Engine;
import org.canele.launcher.foreign.ForeignRank;
import org.canele.launcher.foreign.HeapCheck;
import org.canele.launcher.host.Configuration;
import org.canele.launcher.host.HostedRank;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.observe.Observation;
import org.canele.launcher.observe.RecordingFiles;
import org.canele.launcher.pmi.LaunchEnvironment;
import org.canele.launcher.pmi.RankPlace;
import org.jspecify.annotations.Nullable;

/**
 * The life cycle of one rank, which is a process or a thread that stands in for one. {@link #start}
 * does all of its start-up, under any launcher or none. {@link RankExit} does its shutdown.
 */
public final class RankProcess {
  private static volatile Supplier<RankProcess> caller = () -> OfThisJvm.RANK;

  private final RankEnvironment environment;
  private final RankExit exit;
  private @Nullable CompletableFuture<HostedRank> starting;
  private volatile @Nullable Observation observation;

  /** The thread that starts the rank, and that would wait for itself if it asked for the rank. */
  private volatile @Nullable Thread starter;

  /**
   * Whether Canele's command started this process as a rank. Environment variables and options
   * cannot tell, because a rank's children inherit them.
   */
  private volatile boolean launchedAsRank;

  private static final class OfThisJvm {
    static final RankProcess RANK = new RankProcess(new LaunchedProcess());
  }

  /** Makes a rank that has not started. */
  public RankProcess(RankEnvironment environment) {
    this.environment = environment;
    exit = new RankExit(environment);
  }

  /** Returns the rank of the calling thread. */
  static RankProcess current() {
    return caller.get();
  }

  /** Sets how to find the calling thread's rank, in a JVM that has several. */
  public static void findBy(Supplier<RankProcess> finder) {
    caller = finder;
  }

  /** See {@link RankExit#release}. */
  public void release() {
    exit.release();
  }

  RankEnvironment environment() {
    return environment;
  }

  /** Returns the rank, which starts on the first call, or throws the reason why it did not. */
  HostedRank rank() {
    if (Thread.currentThread().equals(starter)) {
      throw SetupFailure.of(
          "a bundle that starts with its rank cannot call Canele's static methods yet;"
              + " take the interface as a service");
    }
    return StartThread.join(begin());
  }

  /** Begins to start the rank, unless that has been done, and returns without waiting. */
  synchronized CompletableFuture<HostedRank> begin() {
    if (starting == null) {
      exit.install();
      starting = StartThread.run(this::start);
    }
    return starting;
  }

  /** Does what {@link #begin} does, in a process that Canele's command has started as a rank. */
  void beginAsLaunchedRank() {
    launchedAsRank = true;
    var _ = begin();
  }

  /** Returns the rank's place, once it has started. */
  public RankPlace place() {
    Engine engine = rank().rank().engine();
    int host = engine.hostOf(engine.rank());
    int before = 0;
    int all = 0;
    for (int other = 0; other < engine.size(); other++) {
      if (engine.hostOf(other) == host) {
        before += other < engine.rank() ? 1 : 0;
        all++;
      }
    }
    return new RankPlace(engine.rank(), engine.size(), before, all);
  }

  /**
   * Returns {@link #rank} for a call from the program. It also notes the call for the observers,
   * and offers MPI to the job's bundles.
   */
  HostedRank rankForProgram() {
    HostedRank running = rank();
    requireNonNull(observation).programCalls();
    running.offerMpi();
    return running;
  }

  RankExit exit() {
    return exit;
  }

  /**
   * Runs {@code task} when no start-up is in progress, so that the rank creates no files meanwhile.
   */
  synchronized void whileNotStarting(Runnable task) {
    if (starting != null) {
      var _ = starting.exceptionally(_ -> null).join();
    }
    task.run();
  }

  private HostedRank start() {
    starter = Thread.currentThread();
    if (!launchedAsRank) {
      dropInheritedPlace();
    }
    // Find the job: that of canele run, that of another launcher, or a new job of one rank.
    Configuration configuration = Configuration.fromSystemProperties();
    boolean launched = JobDirectory.named(configuration).isPresent();
    if (!launched) {
      Observation.prepare(configuration);
    }
    ForeignRank joined = joinForeignJob(configuration);
    JobDirectory directory = joined == null ? directory(configuration) : joined.directory();
    Reports told = new Reports(directory);
    exit.joined(told);
    separateRecordings(configuration, directory, joined);
    // Canele's command divides the memory among the JVMs that it starts, so those need no check.
    if (!launchedAsRank
        && environment instanceof LaunchedProcess
        && joined != null
        && joined.leadsHost()) {
      HeapCheck.warningFor(joined.manager().localSize()).ifPresent(told::warnOnce);
    }
    configuration.setDirectory(directory);

    // Listen for peers, and create the engine, drivers and strategies. Nothing connects yet.
    ControlLink link = environment.link(configuration, joined == null ? null : joined.manager());
    HostedRank rank = new HostedRank(configuration, link, environment);
    try {
      RankSupervision supervision = new RankSupervision(rank, environment, exit, configuration);
      rank.checkReady().forEach(told::warnOnce);
      if (launched || configuration.text(JobKeys.NAME).isPresent()) {
        OrderServer orders = new OrderServer(link, supervision::carryOut);
        exit.onEnd(orders::close);
        environment.whenOrdersAreWanted(orders::listen);
      }
      if (joined != null) {
        joined.start(link);
      }
      Engine engine = rank.rank().engine();
      Observation observing =
          new Observation(engine, link, configuration, environment, supervision);
      observation = observing;
      rank.watchCalls(observing.calls());
      exit.started(rank, engine, observing, told);
      return rank;
    } catch (CaneleException unfit) {
      rank.close();
      throw unfit;
    } catch (IOException | InterruptedException failure) {
      rank.close();
      throw cannotJoin(failure);
    }
  }

  /**
   * Clears the job's properties if they came from a parent rank. A program may start a child JVM
   * with its own JVM options, which name the parent's rank and job.
   */
  private static void dropInheritedPlace() {
    String directory = System.getProperty(JobKeys.DIRECTORY);
    if (directory != null && new LaunchEnvironment(System.getenv()).isInheritedFrom(directory)) {
      for (String key : System.getProperties().stringPropertyNames()) {
        if (key.startsWith(JobKeys.PREFIX)
            || key.equals(Observation.TRACE)
            || key.equals(Observation.STATS_PAGE)) {
          System.clearProperty(key);
        }
      }
    }
  }

  private @Nullable ForeignRank joinForeignJob(Configuration configuration) {
    LaunchEnvironment launch = new LaunchEnvironment(System.getenv());
    // An explicit rank setting overrides launcher variables, which may only have been inherited.
    if (configuration.text(JobKeys.RANK).isPresent()
        || !((launchedAsRank && launch.hasLauncher()) || launch.offersJob())) {
      return null;
    }
    try {
      ForeignRank joined =
          new ForeignRank(environment::connect, configuration, exit::connected, exit::stop);
      configuration.checkSize(joined.manager().size());
      return joined;
    } catch (IOException failure) {
      throw cannotJoin(failure);
    }
  }

  private void separateRecordings(
      Configuration configuration, JobDirectory directory, @Nullable ForeignRank joined) {
    int here = environment.ranksFromHere();
    if (here == 0 || !Observation.hasRecorder()) {
      return;
    }
    if (joined != null) {
      ProcessManager job = joined.manager();
      if (here < job.size()) {
        new RecordingFiles(job.rank(), job.size(), job.localSize()).separate(() -> true);
      }
    } else if (JobDirectory.named(configuration).isPresent()) {
      int rank = (int) configuration.number(JobKeys.RANK, 0, 0, Integer.MAX_VALUE);
      int size = (int) configuration.number(JobKeys.SIZE, 1, 1, Integer.MAX_VALUE);
      if (here < size) {
        new RecordingFiles(rank, size, size)
            .separate(() -> new Reports(directory).startedLast(rank, here, size));
      }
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
