package org.canele.launcher.threads;

import java.lang.Thread.UncaughtExceptionHandler;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.canele.CaneleException;
import org.canele.core.control.ControlLink;
import org.canele.core.control.OwnProcess;
import org.canele.core.control.ProcessManager;
import org.canele.core.job.Settings;
import org.canele.launcher.host.Configuration;
import org.canele.launcher.message.Messages;
import org.canele.launcher.pmi.Pmi;
import org.canele.launcher.runtime.Halt;
import org.canele.launcher.runtime.ProgramThreads;
import org.canele.launcher.runtime.RankEnvironment;
import org.canele.launcher.runtime.RankMain;
import org.canele.launcher.runtime.RankProcess;
import org.canele.launcher.runtime.ShutdownSequence;
import org.canele.launcher.runtime.ShutdownSequence.Cause;
import org.canele.launcher.runtime.ShutdownSequence.Exit;
import org.jspecify.annotations.Nullable;

/** One rank of a {@link ThreadHost}: all that a process of its own would give it. */
final class ThreadRank extends RankScope implements RankEnvironment {
  private static final long JOIN_TIMEOUT_MS = 100;
  private static final String TIMER_OF_VIRTUAL_THREADS = "VirtualThread-unparker";

  final int number;
  final RankLoader loader;
  final RankProcess process;
  private final ThreadHost host;
  private final RankStreams streams;
  private final ThreadShutdown shutdown;
  private final Properties firstProperties;
  private final Thread main;
  private volatile Properties properties;
  private volatile @Nullable Map<String, String> environment;

  /** The main thread, if that is virtual. */
  private final Scheduler.@Nullable Task task;

  ThreadRank(
      ThreadHost host, int number, RankStreams streams, Properties properties, String[] args) {
    this.host = host;
    this.number = number;
    this.streams = streams;
    firstProperties = properties;
    this.properties = (Properties) properties.clone();
    loader = new RankLoader(host.classes, this);
    shutdown = new ThreadShutdown(this::ownThreads, status -> host.ended(this, status));
    process = new RankProcess(this);
    Runnable body = adopt(() -> runMain(args));
    Scheduler scheduler = host.scheduler;
    task = scheduler == null ? null : scheduler.newTask(host.share(number), "rank-" + number, body);
    main = task == null ? Thread.ofPlatform().name("rank-" + number).unstarted(body) : task.thread;
    main.setContextClassLoader(loader);
  }

  void start() {
    main.start();
  }

  private void runMain(String[] args) {
    try {
      RankMain.run(process, args);
    } finally {
      // The main thread must really end, since the program's other threads may wait for that.
      newThread("canele-exit", this::endWithLastThread, false).start();
    }
  }

  private void endWithLastThread() {
    for (Thread last = main; last != null; last = findNonDaemon()) {
      try {
        // The wait is timed, because a thread of unknown owner may belong to another rank that
        // exits and leaves it running.
        last.join(JOIN_TIMEOUT_MS);
        ThreadShutdown.join(main);
      } catch (InterruptedException byTheProgram) {
        // The loop looks again.
      }
    }
    shutdown.run(new Exit(Cause.LAST_THREAD, 0));
  }

  /**
   * Returns a non-daemon thread that this rank must wait for, or null. If the program has changed a
   * thread's context class loader, its owner is unknown, so every rank waits for it.
   */
  private @Nullable Thread findNonDaemon() {
    for (Thread thread : host.jvm.threads()) {
      if (!thread.isDaemon()
          && !host.isOwn(thread)
          && !isAnothers(thread)
          && !shutdown.hasBegun()) {
        return thread;
      }
    }
    return null;
  }

  private boolean isAnothers(Thread thread) {
    RankScope owner = ofLoader(thread.getContextClassLoader());
    return owner != null && !owner.equals(this);
  }

  private List<Thread> ownThreads() {
    List<Thread> own = new ArrayList<>();
    for (Thread thread : host.jvm.threads()) {
      if (equals(ofLoader(thread.getContextClassLoader()))) {
        own.add(thread);
      }
    }
    return own;
  }

  @Override
  public List<Thread> threads() {
    List<Thread> all = ownThreads();
    if (!all.contains(main)) {
      all.add(main);
    }
    return all;
  }

  @Override
  public boolean hasOrphanThreads() {
    for (Thread thread : host.jvm.threads()) {
      Thread.State state = thread.getState();
      if ((state == Thread.State.RUNNABLE || state == Thread.State.TIMED_WAITING)
          && ofLoader(thread.getContextClassLoader()) instanceof ThreadRank owner
          && owner.shutdown.hasBegun()
          && !thread.getName().startsWith("canele-")) {
        return true;
      }
    }
    return false;
  }

  /** Begins the rank's shutdown, as a signal with that status would. */
  void signal(int status) {
    newThread("canele-stop", () -> shutdown.run(new Exit(Cause.SIGNAL, status)), true).start();
  }

  @Override
  protected void exit(int status) {
    shutdown.exit(status);
  }

  @Override
  protected void halt(int status) {
    shutdown.halt(status);
  }

  @Override
  void addShutdownHook(Thread hook) {
    shutdown.addHook(hook);
  }

  @Override
  boolean removeShutdownHook(Thread hook) {
    return shutdown.removeHook(hook);
  }

  @Override
  @Nullable UncaughtExceptionHandler defaultHandler() {
    return shutdown.defaultHandler();
  }

  @Override
  void setDefaultHandler(@Nullable UncaughtExceptionHandler handler) {
    shutdown.setDefaultHandler(handler);
  }

  @Override
  RankStreams streams() {
    return streams;
  }

  @Override
  Map<String, String> environment() {
    Map<String, String> own = environment;
    if (own == null) {
      Map<String, String> variables = new HashMap<>(System.getenv());
      variables.putAll(process.place().variables());
      own = Collections.unmodifiableMap(variables);
      environment = own;
    }
    return own;
  }

  @Override
  Properties properties() {
    return properties;
  }

  @Override
  void setProperties(@Nullable Properties given) {
    properties = given != null ? given : (Properties) firstProperties.clone();
  }

  @Override
  boolean isMain(Thread thread) {
    return thread.equals(main);
  }

  @Override
  public ShutdownSequence shutdown() {
    return shutdown;
  }

  @Override
  public Pmi connect(Settings settings, Runnable lost) {
    return host.connect(number, lost);
  }

  @Override
  public ControlLink link(Configuration configuration, @Nullable ProcessManager manager) {
    return host.link(number, configuration, manager);
  }

  @Override
  public void whenOrdersAreWanted(Runnable listen) {
    if (host.ordersWanted.isDone()) {
      listen.run();
      return;
    }
    Runnable reporting =
        () -> {
          try {
            listen.run();
          } catch (CaneleException failure) {
            Messages.print("rank " + number + ": " + failure.getMessage());
          }
        };
    var _ = host.ordersWanted.thenRun(() -> newThread("canele-listen", reporting, true).start());
  }

  @Override
  public void prepareProgram() {
    host.program.enter(loader);
  }

  @Override
  public int ranksFromHere() {
    return host.ranksFrom(number);
  }

  @Override
  public int indexInJvm() {
    return host.indexOf(number);
  }

  @Override
  public Consumer<Throwable> haltOf(int rank) {
    return new Halt(rank);
  }

  @Override
  public Thread newThread(String name, Runnable body, boolean mayBlock) {
    Scheduler scheduler = host.scheduler;
    Thread thread =
        scheduler == null || mayBlock
            ? OwnProcess.plainThread(name, adopt(body))
            : scheduler.newTask(host.share(number), name, adopt(body)).thread;
    thread.setContextClassLoader(loader);
    return thread;
  }

  @Override
  public void adoptCaller() {
    adopt(() -> Thread.currentThread().setContextClassLoader(loader)).run();
  }

  @Override
  public boolean isCooperative() {
    return host.scheduler != null;
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public boolean yieldUntil(BooleanSupplier ready) {
    return task != null && Thread.currentThread() == main && task.yieldUntil(ready);
  }

  @Override
  @SuppressWarnings("ReferenceEquality")
  public void noteIdleTurn() {
    if (task != null && Thread.currentThread() == main) {
      task.noteIdleTurn();
    }
  }

  @Override
  public boolean hasExited(Thread thread) {
    return shutdown.isExiting(thread);
  }

  @Override
  public ThreadWatch watchThreads(Consumer<String> warn) {
    ThreadWatch platform = new ProgramThreads(warn, this::othersThreads);
    return (waiting, peersCanCall) ->
        platform.hasBeenBlocked(waiting, peersCanCall) && !canVirtualThreadsAct(waiting);
  }

  private boolean canVirtualThreadsAct(Set<Long> waiting) {
    Thread.State state = main.getState();
    // The JDK's list of threads omits virtual threads, so they are checked here.
    return task != null
        && ((!waiting.contains(main.threadId())
                && (state == Thread.State.RUNNABLE || state == Thread.State.TIMED_WAITING))
            || (task.hasChildren && VirtualThreads.canAnyAct()));
  }

  private Set<Long> othersThreads() {
    Set<Long> ids = new HashSet<>();
    for (Thread thread : host.jvm.threads()) {
      // The timer of the JDK's common pool has the loader of the first rank to use it.
      if ((isAnothers(thread) && !thread.getName().endsWith("-delayScheduler"))
          || host.isOwn(thread)
          || thread.getName().equals(TIMER_OF_VIRTUAL_THREADS)) {
        ids.add(thread.threadId());
      }
    }
    return ids;
  }
}
