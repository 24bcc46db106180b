package org.canele.engine.progress;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ForkJoinPool;
import java.util.regex.Pattern;
import javax.management.JMException;
import javax.management.ObjectName;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether any thread of the program can still act. One that waits with no time limit cannot,
 * unless another does first. While a virtual thread runs or sleeps, a platform thread of the JDK
 * does the same. One that waits for a socket is registered with a poller.
 */
public final class ProgramThreads {
  /** The threads of the JVM, the framework and the library that run none of the program's code. */
  private static final Pattern INFRASTRUCTURE =
      Pattern.compile(
          "Reference Handler|Finalizer|Signal Dispatcher|Notification Thread|Attach Listener"
              + "|DestroyJavaVM|Common-Cleaner|Cleaner-\\d+|VirtualThread-unblocker"
              + "|(process reaper|JFR |Felix|SCR ).*|canele-(?!rpc-|file|\\d+-callbacks).*");

  /** The JDK's pollers never end, and run whether or not a virtual thread waits for them. */
  private static final Pattern POLLER = Pattern.compile("MasterPoller|(Read|Write)-Poller");

  /**
   * A line of {@code jcmd Thread.vthread_pollers}. The master has no index, and waits for these.
   */
  private static final Pattern REGISTERED =
      Pattern.compile("(?m)^\\[\\d+] .*\\[registered = (\\d+)");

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
    return before != null && before.equals(lastWaitCounts);
  }

  /** Returns how often each thread has begun to wait, or null if one of them can act. */
  private static @Nullable Map<Long, Long> waitCounts(Set<Long> excepted, boolean peersCanCall) {
    Map<Long, Long> counts = new HashMap<>();
    boolean polling = false;
    for (ThreadInfo thread :
        ManagementFactory.getThreadMXBean()
            .dumpAllThreads(false, false, FRAMES_OF_AN_IDLE_WORKER)) {
      String name = thread.getThreadName();
      if (excepted.contains(thread.getThreadId()) || INFRASTRUCTURE.matcher(name).matches()) {
        continue;
      }
      if (POLLER.matcher(name).matches()) {
        polling = true;
        continue;
      }
      if (!waitsForAnother(thread) || (peersCanCall && name.startsWith("canele-rpc-"))) {
        return null;
      }
      counts.put(thread.getThreadId(), thread.getWaitedCount() + thread.getBlockedCount());
    }
    return polling && mayWaitForSocket() ? null : counts;
  }

  /** Tells whether a virtual thread waits for a socket, or the JVM does not say. */
  private static boolean mayWaitForSocket() {
    try {
      Object pollers =
          ManagementFactory.getPlatformMBeanServer()
              .invoke(
                  new ObjectName("com.sun.management:type=DiagnosticCommand"),
                  "threadVthreadPollers",
                  null,
                  null);
      List<String> counts =
          REGISTERED.matcher(String.valueOf(pollers)).results().map(line -> line.group(1)).toList();
      return counts.isEmpty() || !counts.stream().allMatch("0"::equals);
    } catch (JMException noSuchCommand) {
      return true;
    }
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

  /**
   * Returns a child process, whose end may wake a thread or run an action of {@link
   * Process#onExit}. The shell that removes a rank's files does not end first.
   */
  public static Optional<ProcessHandle> childProcess() {
    return ProcessHandle.current()
        .children()
        .filter(child -> !child.info().commandLine().orElse("").contains("canele-janitor"))
        .findAny();
  }
}
