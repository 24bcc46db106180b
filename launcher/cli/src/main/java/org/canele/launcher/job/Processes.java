package org.canele.launcher.job;

import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** Ends processes that the launcher started. */
final class Processes {
  private static final Duration GRACE = Duration.ofSeconds(4);

  private Processes() {}

  /** Asks them and their descendants to end, kills those that linger, and waits for them. */
  static void stop(List<Process> processes) {
    // By handle, because Process.destroy also closes the pipes that hold a rank's last words.
    List<ProcessHandle> family =
        processes.stream()
            .filter(Process::isAlive)
            .flatMap(each -> Stream.concat(Stream.of(each.toHandle()), each.descendants()))
            .toList();
    family.forEach(ProcessHandle::destroy);
    await(processes);
    family.forEach(ProcessHandle::destroyForcibly);
    await(processes);
  }

  private static void await(List<Process> processes) {
    long deadlineNs = System.nanoTime() + GRACE.toNanos();
    try {
      for (Process process : processes) {
        process.waitFor(Duration.ofNanos(deadlineNs - System.nanoTime()));
      }
    } catch (InterruptedException hurried) {
      Thread.currentThread().interrupt();
    }
  }
}
