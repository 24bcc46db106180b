package org.canele.launcher.runtime;

import static java.nio.file.StandardOpenOption.CREATE_NEW;
import static java.nio.file.StandardOpenOption.READ;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import org.canele.control.directory.JobDirectory;

/**
 * Tells ranks of the launcher's death. The launcher holds a file lock, which the system releases
 * however it dies, and each rank has a thread asleep waiting for that lock.
 */
public final class Lifeline {
  private final Path file;
  private final Thread watcher;
  private volatile boolean cut;

  /** Watches from a rank, and runs {@code orphaned} once the launcher is gone. */
  Lifeline(JobDirectory directory, Runnable orphaned) {
    file = file(directory);
    watcher = Thread.ofPlatform().name("canele-lifeline").daemon().unstarted(() -> watch(orphaned));
  }

  /** Takes the launcher's end, until the result is closed. */
  public static Closeable hold(JobDirectory directory) throws IOException {
    FileChannel channel = FileChannel.open(file(directory), CREATE_NEW, WRITE);
    channel.lock();
    return channel;
  }

  /** Tells whether a job's launcher lives. That launcher itself must not ask. */
  public static synchronized boolean isHeld(JobDirectory directory) {
    try (FileChannel channel = FileChannel.open(file(directory), READ)) {
      return channel.tryLock(0, Long.MAX_VALUE, true) == null;
    } catch (IOException swept) {
      return false;
    }
  }

  void start() {
    watcher.start();
  }

  /** Ends the watch. The JVM's exit would wait 300 ms for a thread that is in a system call. */
  void release() {
    watcher.interrupt();
    letCleanUpEnd();
  }

  private void watch(Runnable orphaned) {
    try (FileChannel channel = FileChannel.open(file, READ)) {
      channel.lock(0, Long.MAX_VALUE, true);
    } catch (IOException releasedOrAlreadySwept) {
      if (Thread.interrupted()) {
        return;
      }
    }
    cut = true;
    orphaned.run();
  }

  private void letCleanUpEnd() {
    try {
      if (cut) {
        watcher.join();
      }
    } catch (InterruptedException hurried) {
      Thread.currentThread().interrupt();
    }
  }

  private static Path file(JobDirectory directory) {
    return directory.path().resolve("lifeline");
  }
}
