package org.canele.engine.progress;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether any thread of the program can still act. One that waits with no time limit cannot,
 * unless another does first. Virtual threads need no look of their own: while one runs, sleeps or
 * waits for input, a platform thread of the JDK does the same.
 */
public final class ProgramThreads {
  /** The threads of the JVM, the framework and the library that run none of the program's code. */
  private static final Pattern INFRASTRUCTURE =
      Pattern.compile(
          "Reference Handler|Finalizer|Signal Dispatcher|Notification Thread|Attach Listener"
              + "|DestroyJavaVM|Common-Cleaner|Cleaner-\\d+|VirtualThread-unblocker"
              + "|(process reaper|JFR |Felix|SCR ).*|canele-(?!rpc-|file|\\d+-callbacks).*");

  private static final int FRAMES_OF_AN_IDLE_WORKER = 4;

  private @Nullable Map<Long, Long> lastWaitCounts;

  /**
   * Tells whether all threads but {@code excepted} have been waiting since the last call.
   *
   * @param peersCanCall whether a peer is left whose call would start a handler
   */
  public boolean haveStoodStill(Set<Long> excepted, boolean peersCanCall) {
    Map<Long, Long> before = lastWaitCounts;
    lastWaitCounts = waitCounts(excepted, peersCanCall);
    return before != null && before.equals(lastWaitCounts) && !hasChildProcess();
  }

  /** Returns how often each thread has begun to wait, or null if one of them can act. */
  private static @Nullable Map<Long, Long> waitCounts(Set<Long> excepted, boolean peersCanCall) {
    Map<Long, Long> counts = new HashMap<>();
    for (ThreadInfo thread :
        ManagementFactory.getThreadMXBean()
            .dumpAllThreads(false, false, FRAMES_OF_AN_IDLE_WORKER)) {
      String name = thread.getThreadName();
      if (excepted.contains(thread.getThreadId()) || INFRASTRUCTURE.matcher(name).matches()) {
        continue;
      }
      if (!waitsForAnother(thread) || (peersCanCall && name.startsWith("canele-rpc-"))) {
        return null;
      }
      counts.put(thread.getThreadId(), thread.getWaitedCount() + thread.getBlockedCount());
    }
    return counts;
  }

  private static boolean waitsForAnother(ThreadInfo thread) {
    return switch (thread.getThreadState()) {
      case WAITING, BLOCKED -> true;
      // An idle worker of a pool has a time limit, at which it only ends.
      case TIMED_WAITING ->
          Arrays.stream(thread.getStackTrace()).anyMatch(ProgramThreads::awaitsWork);
      default -> false;
    };
  }

  private static boolean awaitsWork(StackTraceElement frame) {
    return frame.getClassName().equals(ForkJoinPool.class.getName())
        && frame.getMethodName().equals("awaitWork");
  }

  /** A child's end may wake a thread. The shell that removes a rank's files does not end first. */
  private static boolean hasChildProcess() {
    return ProcessHandle.current()
        .children()
        .anyMatch(child -> !child.info().commandLine().orElse("").contains("canele-janitor"));
  }
}
