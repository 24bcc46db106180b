package org.canele.launcher.runtime;

import static java.nio.file.StandardOpenOption.READ;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.canele.control.directory.JobDirectory;
import org.canele.core.job.Settings;

/**
 * Tells ranks of the launcher's death. The launcher holds a file lock, which the system releases
 * however it dies, and each rank has a thread asleep waiting for that lock.
 */
public final class LauncherWatch {
  private static final long FIRST_PAUSE_NS = 1_000_000;
  private static final long MAX_PAUSE_NS = 16_000_000;

  private final Path file;
  private final Thread watcher;
  private volatile boolean launcherGone;

  private LauncherWatch(JobDirectory directory, Runnable orphaned) {
    file = file(directory);
    watcher =
        Thread.ofPlatform()
            .name("canele-lifeline")
            .daemon()
            .unstarted(() -> awaitLauncherEnd(orphaned));
  }

  /** Takes the launcher's lock, and holds it until the result is closed. */
  public static Closeable hold(JobDirectory directory) throws IOException {
    return StaleFiles.hold(directory.path(), StaleFiles.LOCK);
  }

  /**
   * Tells whether a job's launcher is alive. The launcher itself must not call this, because
   * closing the file would release its lock.
   */
  public static synchronized boolean isHeld(JobDirectory directory) {
    try (FileChannel channel = FileChannel.open(file(directory), READ)) {
      return channel.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (IOException swept) {
      return false;
    }
  }

  /**
   * Has this JVM remove the job's files and end once the launcher is gone. It returns when the
   * launcher is ready to serve its ranks.
   *
   * @param whenSafe runs the clean-up at a time when the JVM is not creating files
   */
  public static LauncherWatch watch(
      JobDirectory directory, Settings settings, Consumer<Runnable> whenSafe) {
    LauncherWatch watch =
        new LauncherWatch(directory, () -> whenSafe.accept(() -> abandon(directory, settings)));
    watch.watcher.start();
    for (long pauseNs = FIRST_PAUSE_NS;
        Files.exists(directory.launcherStarting());
        pauseNs = Math.min(2 * pauseNs, MAX_PAUSE_NS)) {
      LockSupport.parkNanos(pauseNs);
    }
    return watch;
  }

  /** With the launcher gone, no one else will clean up, or stop a shutdown hook that hangs. */
  private static void abandon(JobDirectory directory, Settings settings) {
    try {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      directory.remove(settings);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }

  /** Ends the watch. The JVM's exit would wait 300 ms for a thread that is in a system call. */
  public void release() {
    watcher.interrupt();
    awaitCleanUp();
  }

  private void awaitLauncherEnd(Runnable orphaned) {
    try (FileChannel channel = FileChannel.open(file, READ)) {
      channel.lock(0, Long.MAX_VALUE, true);
    } catch (IOException releasedOrAlreadySwept) {
      if (Thread.interrupted()) {
        return;
      }
    }
    launcherGone = true;
    orphaned.run();
  }

  private void awaitCleanUp() {
    try {
      if (launcherGone) {
        watcher.join();
      }
    } catch (InterruptedException hurried) {
      Thread.currentThread().interrupt();
    }
  }

  private static Path file(JobDirectory directory) {
    return directory.path().resolve(StaleFiles.LOCK);
  }
}
