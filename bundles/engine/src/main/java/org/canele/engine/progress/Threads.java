package org.canele.engine.progress;

import java.io.IOException;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.canele.core.job.Job;

/**
 * The engine's threads, and what must run on one because it may not run under the lock. Callbacks
 * and timers have a thread only while they need it. Safe without the lock.
 */
public final class Threads {
  private static final long IDLE_SECONDS = 1;

  private final Job job;
  private final ThreadPoolExecutor callbacks;
  private final ScheduledThreadPoolExecutor timers;
  private final Set<String> warned = ConcurrentHashMap.newKeySet();
  private final LongAdder repeatedWarnings = new LongAdder();

  public Threads(Job job) {
    this.job = job;
    callbacks =
        new ThreadPoolExecutor(
            1,
            1,
            IDLE_SECONDS,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(),
            task -> create("callbacks", task));
    callbacks.allowCoreThreadTimeOut(true);
    timers = new ScheduledThreadPoolExecutor(1, task -> create("timers", task));
    timers.setKeepAliveTime(IDLE_SECONDS, TimeUnit.SECONDS);
    timers.allowCoreThreadTimeOut(true);
    timers.setRemoveOnCancelPolicy(true);
    timers.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
    timers.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());
  }

  /** Returns an unstarted daemon that inherits nothing from whichever thread happens to call. */
  public Thread create(String role, Runnable body) {
    Thread thread = new Thread(null, body, "canele-" + job.rank() + "-" + role, 0, false);
    thread.setDaemon(true);
    thread.setContextClassLoader(ClassLoader.getSystemClassLoader());
    return thread;
  }

  /** Runs a program's callback after those before it. */
  public void callBack(Runnable callback) {
    callbacks.execute(
        () -> {
          try {
            callback.run();
          } catch (RuntimeException | Error failure) {
            Thread self = Thread.currentThread();
            self.getUncaughtExceptionHandler().uncaughtException(self, failure);
          }
        });
  }

  Future<?> after(long delayNs, Runnable task) {
    return timers.schedule(task, delayNs, TimeUnit.NANOSECONDS);
  }

  public void warn(String message) {
    timers.execute(() -> job.warn(message));
  }

  /** Warns the first time that {@code topic} comes up. */
  public void warnOnce(String topic, String message) {
    if (isNew(topic)) {
      warn(message);
    }
  }

  /** As {@link #warnOnce}, for what every rank of a machine would say. The topic names a file. */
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
