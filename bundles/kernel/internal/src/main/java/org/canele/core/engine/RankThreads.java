package org.canele.core.engine;

import java.io.IOException;
import java.time.Duration;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import org.canele.CaneleException;
import org.canele.CaneleException.Reason;
import org.canele.core.control.OwnProcess;
import org.canele.core.job.Job;
import org.jspecify.annotations.Nullable;

/**
 * Creates the library's threads in one rank, and runs the callbacks, timers and warnings that must
 * not run under the engine's lock. Callbacks and timers have a thread only while they need it. Any
 * thread may call any method.
 */
public final class RankThreads {
  private static final long IDLE_SECONDS = 1;

  /** See {@link OwnProcess#isCooperative}. */
  public final boolean isCooperative;

  private final Job job;
  private final @Nullable OwnProcess process;
  private final Consumer<Throwable> onFatal;
  private final @Nullable Consumer<Throwable> halt;
  private final AtomicLong pendingCallbacks = new AtomicLong();
  private final Callbacks callbacks;
  private final ScheduledThreadPoolExecutor timers;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private final LongAdder repeatedWarnings = new LongAdder();

  /**
   * Makes no thread yet.
   *
   * @param process null if the engine is embedded in another application's process
   * @param onFatal receives any exception that one of these threads does not catch
   */
  public RankThreads(Job job, @Nullable OwnProcess process, Consumer<Throwable> onFatal) {
    this.job = job;
    this.onFatal = onFatal;
    this.process = process;
    halt = process == null ? null : process.haltOf(job.rank());
    isCooperative = process != null && process.isCooperative();
    callbacks =
        new Callbacks(
            IDLE_SECONDS,
            task -> daemon(nameFor("callbacks"), task, true),
            thread -> process != null && process.hasExited(thread));
    timers = new ScheduledThreadPoolExecutor(1, task -> create("timers", task));
    timers.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    timers.allowCoreThreadTimeOut(true);
    timers.setRemoveOnCancelPolicy(true);
    timers.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    timers.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Returns an unstarted daemon thread. If it throws, the engine fails. */
  public Thread create(String role, Runnable body) {
    return guarded(daemon(nameFor(role), body, false));
  }

  /**
   * Returns a factory of threads like those of {@link #create}, but which may block in system
   * calls.
   */
  public ThreadFactory named(String name) {
    return body -> guarded(daemon(name, body, true));
  }

  private Thread guarded(Thread thread) {
    thread.setUncaughtExceptionHandler((_, cause) -> fail(cause));
    return thread;
  }

  private String nameFor(String role) {
    return "canele-" + job.rank() + "-" + role;
  }

  private Thread daemon(String name, Runnable body, boolean mayBlock) {
    return process == null
        ? OwnProcess.plainThread(name, body)
        : process.newThread(name, body, mayBlock);
  }

  /**
   * Tells whether the calling thread may busy-poll. A virtual thread may not, since it would block
   * its carrier thread, unless ranks are {@linkplain #isCooperative scheduled cooperatively}.
   */
  public boolean mayPoll() {
    return isCooperative || !Thread.currentThread().isVirtual();
  }

  /**
   * Briefly yields a shared core to other ranks, and tells whether {@code ready} is then true. Most
   * waits for a word of shared memory end within two yields, without polling the engine.
   */
  @SuppressWarnings("ThreadPriorityCheck") // The peer may need this very core.
  public boolean yieldUntil(BooleanSupplier ready) {
    if (process != null && isCooperative) {
      return process.yieldUntil(ready);
    }
    for (int i = 0; i < 2 && mayPoll(); i++) {
      Thread.yield();
      if (ready.getAsBoolean()) {
        return true;
      }
    }
    return false;
  }

  /** See {@link OwnProcess#noteIdleTurn}. */
  public void noteIdleTurn() {
    if (process != null) {
      process.noteIdleTurn();
    }
  }

  /** Tells whether the process runs nothing but ranks. */
  public boolean isOwnProcess() {
    return halt != null;
  }

  /** Halts the process, unless the engine is embedded in another application. */
  public void haltIfOwnProcess(Throwable cause) {
    if (halt != null) {
      halt.accept(cause);
    }
  }

  /** Stops the engine because of a fatal error. */
  public void fail(Throwable cause) {
    onFatal.accept(cause);
  }

  /** Returns the failure of every call to an engine that {@code cause} has stopped. */
  public CaneleException stoppedBy(Throwable cause) {
    return new CaneleException(
        Reason.CLOSED,
        "rank " + job.rank() + ": the engine has stopped, because it met " + cause,
        cause);
  }

  /** Counts a callback as pending, and returns the action that queues it to run. */
  public Runnable callBackLater(Runnable callback) {
    pendingCallbacks.incrementAndGet();
    return () -> {
      callBack(callback);
      pendingCallbacks.decrementAndGet();
    };
  }

  /** Returns the number of callbacks that are not due yet. */
  public long pendingCallbacks() {
    return pendingCallbacks.get();
  }

  /** Runs a program's callback after those before it. */
  public void callBack(Runnable callback) {
    callbacks.add(callback);
  }

  /** See {@link Engine#awaitCallbacks}. */
  public boolean awaitCallbacks(Duration timeout) throws InterruptedException {
    return callbacks.await(timeout);
  }

  /** Runs {@code task} later, on a thread that all timers share. */
  public Future<?> after(long delayNs, Runnable task) {
    // The executor would keep an error in the future, which nobody reads.
    Runnable guarded =
        () -> {
          try {
            task.run();
          } catch (Error error) {
            fail(error);
          }
        };
    return timers.schedule(guarded, delayNs, TimeUnit.NANOSECONDS);
  }

  /** Tells the user of something, and does not block. */
  public void warn(String message) {
    timers.execute(() -> job.warn(message));
  }

  /** Warns the first time that {@code topic} comes up. */
  public void warnOnce(String topic, String message) {
    if (isNew(topic)) {
      warn(message);
    }
  }

  /**
   * As {@link #warnOnce}, but only one rank on each machine prints the warning. The topic becomes
   * part of a marker file's name.
   */
  public void warnOncePerMachine(String topic, String message) {
    if (isNew(topic)) {
      timers.execute(
          () -> {
            if (isFirstOnThisMachine(topic)) {
              job.warn(message);
            }
          });
    }
  }

  /** Returns how often a warning has been left out because its topic had come up before. */
  public long repeatedWarnings() {
    return repeatedWarnings.sum();
  }

  private boolean isNew(String topic) {
    boolean isNew = warned.add(topic);
    if (!isNew) {
      repeatedWarnings.increment();
    }
    return isNew;
  }

  private boolean isFirstOnThisMachine(String topic) {
    try {
      return job.directory().resolve("warned " + topic).toFile().createNewFile();
    } catch (IOException cannotMark) {
      return true;
    }
  }

  /** Drops the timers that have not fired. Callbacks still run. */
  public void stop() {
    timers.shutdown();
  }
}
