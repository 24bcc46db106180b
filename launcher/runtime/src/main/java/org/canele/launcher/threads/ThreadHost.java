package org.canele.launcher.threads;

import static java.util.Objects.requireNonNull;

import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Properties;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.canele.CaneleException;
import org.canele.control.JobLink;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.control.roster.RankEnds;
import org.canele.core.control.ControlLink;
import org.canele.core.control.OwnProcess;
import org.canele.core.control.ProcessManager;
import org.canele.core.engine.ServiceLocator;
import org.canele.core.job.Settings;
import org.canele.core.memory.JdkInternals;
import org.canele.core.memory.SharedJvm;
import org.canele.launcher.catalog.LibraryClasses;
import org.canele.launcher.foreign.SharedPmi;
import org.canele.launcher.host.Configuration;
import org.canele.launcher.message.LineSink;
import org.canele.launcher.message.Messages;
import org.canele.launcher.message.RankOutput;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.message.StandardStream;
import org.canele.launcher.pmi.Pmi;
import org.canele.launcher.runtime.JvmShutdown;
import org.canele.launcher.runtime.LauncherWatch;
import org.canele.launcher.runtime.RankProcess;
import org.canele.launcher.runtime.Reports;
import org.canele.launcher.runtime.ShutdownSequence;
import org.jspecify.annotations.Nullable;

/** The main class of a JVM whose ranks are threads. The JVM exits when its last rank has ended. */
public final class ThreadHost {
  /** The key that lists the packages and classes of which all ranks see one copy. */
  public static final String SHARED = "canele.threads.shared";

  /** The system property that is true if the JVM has a debugger's agent. */
  public static final String DEBUGGED = JobKeys.PREFIX + "debugged";

  /** The system property that names the rank with the standard input, if that is not 0. */
  public static final String INPUT = JobKeys.PREFIX + "input";

  /** The key that says whether ranks share the program's code. */
  public static final String SHARE_CODE = "canele.threads.share.code";

  /** The key that says whether ranks are virtual threads. */
  public static final String VIRTUAL = "canele.threads.virtual";

  /** How often the host looks whether {@code canele ctl} has asked for the ranks. */
  private static final long ORDERS_POLL_MS = 100;

  final ShutdownSequence jvm = new JvmShutdown();
  final RankClasses classes;
  final ProgramLoading program;

  /** Null if each rank has a platform thread. */
  final @Nullable Scheduler scheduler;

  /**
   * Completes when the ranks should listen for {@code canele ctl}. A job in one JVM has no other
   * use for sockets, whose set-up costs more than that of the ranks, so it waits to be asked.
   */
  final CompletableFuture<@Nullable Void> ordersWanted = new CompletableFuture<>();

  private final Thread thread = Thread.currentThread();
  private final Configuration configuration = Configuration.fromSystemProperties();

  /** The directory of {@code canele run}. Under another launcher there is {@link #pmi} instead. */
  private final @Nullable JobDirectory directory = JobDirectory.named(configuration).orElse(null);

  private final @Nullable LauncherWatch launcherWatch;
  private final @Nullable SharedPmi pmi;

  /** Not null if {@code canele run} has given this JVM all ranks, which then need no sockets. */
  private final @Nullable InProcessJob wholeJob;

  private final int first;
  private final int count;
  private final int size;
  private final List<ThreadRank> ranks = new CopyOnWriteArrayList<>();
  private final CountDownLatch running;

  /** The first failure that the launcher will learn of only from the JVM's own status. */
  private final AtomicInteger status = new AtomicInteger();

  private volatile boolean stopping;

  private ThreadHost(String mainClass) throws IOException {
    List<Integer> counts = new ArrayList<>();
    list(JobKeys.THREADS).forEach(each -> counts.add(Integer.valueOf(each)));
    pmi = directory == null ? new SharedPmi(configuration, counts, jvm::exit) : null;
    first =
        pmi != null
            ? pmi.first()
            : (int) configuration.number(JobKeys.RANK, 0, 0, Integer.MAX_VALUE);
    count = pmi != null ? pmi.count() : counts.getFirst();
    size =
        pmi != null
            ? pmi.size()
            : (int) configuration.number(JobKeys.SIZE, 1, 1, Integer.MAX_VALUE);
    running = new CountDownLatch(count);
    System.setProperty(SharedJvm.RANKS_KEY, Integer.toString(count));
    System.setProperty(JobKeys.THREADS, Integer.toString(count));
    System.clearProperty(JobKeys.CLASSES);
    List<String> shared = list(SHARED);
    classes =
        new RankClasses(
            ClassLoader.getSystemClassLoader(),
            type -> LibraryClasses.isShared(type) || RankClasses.isAmong(type, shared));
    int cores = Runtime.getRuntime().availableProcessors();
    int ranksOnCores = directory != null ? size : count;
    boolean virtual = areVirtual(configuration, count > 1 && ranksOnCores > cores);
    program = new ProgramLoading(classes, mainClass, configuration, count == size, virtual);
    scheduler =
        virtual ? new Scheduler(Math.min(count, Math.ceilDiv(cores * count, ranksOnCores))) : null;
    // A job that has a name is meant to take orders.
    if (directory != null && count == size && configuration.text(JobKeys.NAME).isEmpty()) {
      Files.createFile(directory.notListening());
    } else {
      ordersWanted.complete(null);
    }
    launcherWatch =
        directory == null ? null : LauncherWatch.watch(directory, configuration, Runnable::run);
    wholeJob =
        directory != null && count == size
            ? InProcessJob.launched(size, configuration, directory)
            : null;
  }

  /** Takes the program's main class and then its arguments. */
  public static void main(String[] args) throws InterruptedException {
    OwnProcess.plainThread("canele-prepare", ThreadHost::initialiseJdk).start();
    ThreadHost host;
    try {
      host = new ThreadHost(args[0]);
    } catch (IOException | CaneleException failure) {
      Messages.print(
          (failure instanceof IOException ? "cannot join the launcher's job: " : "")
              + failure.getMessage());
      System.exit(SetupFailure.STATUS);
      return;
    }
    host.run(args);
  }

  /** Runs the first reflection and service look-up, 10 ms in all, while the ranks are set up. */
  private static void initialiseJdk() {
    try {
      JdkInternals.lookupIn(Object.class);
    } catch (ReflectiveOperationException failure) {
      // The code that needs it reports it.
    }
    ServiceLocator.onClassPath();
  }

  /**
   * Tells whether the settings call for virtual threads.
   *
   * @param crowded whether the ranks outnumber their cores
   * @throws CaneleException if the key has a wrong value
   */
  public static boolean areVirtual(Settings settings, boolean crowded) {
    // A debugger does not list virtual threads.
    return choice(settings, VIRTUAL, crowded && !settings.flag(DEBUGGED));
  }

  /**
   * Returns the value of a key that is true, false or auto.
   *
   * @throws CaneleException if it is something else
   */
  public static boolean choice(Settings settings, String key, boolean ifAuto) {
    String value = settings.text(key).orElse("auto");
    return switch (value.toLowerCase(Locale.ROOT)) {
      case "auto" -> ifAuto;
      case "true" -> true;
      case "false" -> false;
      default ->
          throw SetupFailure.of(key + " is '" + value + "', but must be auto, true or false");
    };
  }

  private List<String> list(String key) {
    List<String> items = new ArrayList<>();
    for (String item : configuration.text(key).orElse("").split(",", -1)) {
      if (!item.isBlank()) {
        items.add(item.strip());
      }
    }
    return items;
  }

  private void run(String[] args) throws InterruptedException {
    makeRanks(args);
    jvm.surroundHooks(this::stopRanks, this::afterHooks);
    widenCommonPool();
    RankProcess.findBy(ThreadHost::callersRank);
    JvmRouting.install();
    ranks.forEach(ThreadRank::start);
    while (!ordersWanted.isDone() && !running.await(ORDERS_POLL_MS, TimeUnit.MILLISECONDS)) {
      if (!Files.exists(requireNonNull(directory).notListening())) {
        ordersWanted.complete(null);
      }
    }
    running.await();
    jvm.exit(status.get());
  }

  private void makeRanks(String[] args) {
    Path scratch = directory != null ? directory.path() : JobDirectory.parent();
    LineSink out = new LineSink(StandardStream.OUT.printer(), scratch, this::loseOutput);
    LineSink err =
        StandardStream.areOneFile()
            ? out
            : new LineSink(StandardStream.ERR.printer(), scratch, this::loseOutput);
    long reader = configuration.number(INPUT, 0, -1, Integer.MAX_VALUE);
    List<ThreadRank> made = new ArrayList<>();
    for (int rank = first; rank < first + count; rank++) {
      Properties properties = (Properties) System.getProperties().clone();
      if (directory != null) {
        properties.setProperty(JobKeys.RANK, Integer.toString(rank));
      }
      RankStreams streams =
          new RankStreams(
              rank == reader ? System.in : InputStream.nullInputStream(),
              output(rank, StandardStream.OUT, out.open(rank == reader)),
              configuration.flag(RankOutput.MERGE)
                  ? null
                  : output(rank, StandardStream.ERR, err.open(rank == reader)));
      made.add(new ThreadRank(this, rank, streams, properties, args));
    }
    ranks.addAll(made);
  }

  private OutputStream output(int rank, StandardStream stream, OutputStream shared) {
    OutputStream lines =
        size == 1
            ? new BufferedOutputStream(stream.printer()) {
              @Override
              public void close() throws IOException {
                // Leave the JVM's stream open for the host's own messages.
                flush();
              }
            }
            : shared;
    return new RankOutput(configuration, size, this::loseOutput).open(rank, stream, lines);
  }

  private void loseOutput(String message) {
    if (status.compareAndSet(0, 1)) {
      Messages.print(message);
    }
  }

  /**
   * Multiplies the common pool's parallelism by the number of ranks, unless the user has set it. As
   * processes the ranks would each have a pool, and one rank's tasks could not starve another's.
   */
  private void widenCommonPool() {
    if (System.getProperty("java.util.concurrent.ForkJoinPool.common.parallelism") == null) {
      ForkJoinPool pool = ForkJoinPool.commonPool();
      pool.setParallelism(Math.min(Short.MAX_VALUE, pool.getParallelism() * count));
    }
  }

  private static RankProcess callersRank() {
    if (RankScope.current() instanceof ThreadRank rank) {
      return rank.process;
    }
    throw SetupFailure.of(
        "the thread '"
            + Thread.currentThread().getName()
            + "' belongs to none of this JVM's ranks; call from one that a rank has started");
  }

  /** Tells whether a thread is the host's, and so no part of any rank. */
  boolean isOwn(Thread other) {
    return other.equals(thread);
  }

  /** Returns where a rank stands among those of the JVM, from 0 to just below 1. */
  double share(int rank) {
    return (double) (rank - first) / count;
  }

  int indexOf(int rank) {
    return rank - first;
  }

  int ranksFrom(int rank) {
    return rank == first ? count : 0;
  }

  Pmi connect(int rank, Runnable lost) {
    return requireNonNull(pmi).of(rank, lost);
  }

  ControlLink link(int rank, Configuration ranks, @Nullable ProcessManager manager) {
    return wholeJob != null ? wholeJob.link(rank) : new JobLink(ranks, manager, Messages::print);
  }

  /** Does what the system and the launcher do when the process of a rank has ended. */
  void ended(ThreadRank rank, int ranksStatus) {
    // The thread may have been interrupted, which would close the channels that it uses.
    Thread.interrupted();
    boolean told = false;
    try {
      rank.streams().close();
      if (!stopping) {
        told = announce(rank, ranksStatus);
      }
    } catch (IOException | RuntimeException failure) {
      Messages.print("the end of rank " + rank.number + " cannot be told: " + failure);
      stopAll(Math.max(ranksStatus, 1));
    } finally {
      status.compareAndSet(0, told ? 0 : ranksStatus);
      running.countDown();
    }
  }

  /** Returns whether the launcher now has the rank's status. */
  private boolean announce(ThreadRank rank, int ranksStatus) throws IOException {
    // The other ranks are not told of a failure that ends the job, because they would fail in turn
    // and report that too.
    boolean othersGoOn =
        ranksStatus == 0
            || (configuration.flag(JobKeys.KEEP_GOING)
                && (directory == null || !new Reports(directory).hasAborted(rank.number)));
    boolean tell = directory != null && (ranksStatus != 0 || wholeJob == null);
    if (directory != null && tell) {
      RankEnds.tell(directory, rank.number, size, ranksStatus);
    }
    if (othersGoOn) {
      if (wholeJob != null && ranksStatus == 0) {
        wholeJob.finish(rank.number);
      } else if (wholeJob != null) {
        wholeJob.end(rank.number, "has ended with status " + ranksStatus);
      }
      rank.process.release();
    }
    return tell;
  }

  private void stopAll(int why) {
    status.compareAndSet(0, why);
    stopping = true;
    ranks.forEach(rank -> rank.signal(why));
  }

  /**
   * Stops the ranks when the JVM begins to shut down. Ranks are still running then only after a
   * signal, or a {@code System.exit} that was not rewritten.
   */
  private void stopRanks() {
    if (running.getCount() == 0) {
      return;
    }
    ShutdownSequence.Exit exit = jvm.current();
    if (exit.cause() == ShutdownSequence.Cause.EXIT) {
      Messages.print(
          ("the thread '%s' has ended all ranks of its JVM, by calling System.exit(%d) through"
                  + " reflection or from a shared class; call it directly, or run without --threads")
              .formatted(Thread.currentThread().getName(), exit.status()));
    }
    stopAll(Math.max(exit.status(), 1));
    while (running.getCount() > 0) {
      try {
        running.await();
      } catch (InterruptedException byTheProgram) {
        // The ranks' hooks must still end.
      }
    }
  }

  private void afterHooks() {
    if (launcherWatch != null) {
      launcherWatch.release();
    }
    if (stopping) {
      jvm.halt(status.get());
    }
  }
}
