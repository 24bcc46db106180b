package org.canele.launcher.foreign;

import java.util.Arrays;
import java.util.concurrent.locks.LockSupport;
import java.util.logging.Handler;
import java.util.logging.Level;
import java.util.logging.LogRecord;
import java.util.logging.Logger;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Tells a shutdown hook why the JVM is ending. Only a process's parent is told its status, and that
 * is not ours here, but {@link Runtime#exit} is documented to log its argument.
 */
final class ExitStatus {
  private static final int LOOKS_FOR_RESET = 1000;
  private static final long LOOK_NS = 100_000;

  /** The logging system would drop a logger that nobody holds. */
  private final Logger exits = Logger.getLogger("java.lang.Runtime");

  private volatile int status;

  /** What began the shutdown. */
  enum Cause {
    LAST_THREAD,
    EXIT,
    SIGNAL
  }

  ExitStatus() {
    listen();
    for (Thread thread : Thread.getAllStackTraces().keySet()) {
      Thread.UncaughtExceptionHandler printer = thread.getUncaughtExceptionHandler();
      if (thread.getName().equals("main") && printer != null) {
        thread.setUncaughtExceptionHandler(
            (main, thrown) -> {
              status = 1;
              printer.uncaughtException(main, thrown);
            });
      }
    }
  }

  private void listen() {
    exits.setLevel(Level.FINE);
    exits.setUseParentHandlers(false);
    exits.addHandler(new Exits());
  }

  /** A reset of the logging closes a logger's handlers, and only then clears its level. */
  private void listenAfterReset() {
    for (int looks = 0; looks < LOOKS_FOR_RESET && exits.getLevel() != null; looks++) {
      LockSupport.parkNanos(LOOK_NS);
    }
    listen();
  }

  /** Returns what the process will exit with, unless a signal ends it; 0 if that is not known. */
  int status() {
    return status;
  }

  Cause cause() {
    if (isRunning("java.lang.Terminator", "")) {
      return Cause.SIGNAL;
    }
    return isRunning("java.lang.Shutdown", "shutdown") ? Cause.LAST_THREAD : Cause.EXIT;
  }

  private static boolean isRunning(String type, String method) {
    return Thread.getAllStackTraces().values().stream()
        .flatMap(Arrays::stream)
        .anyMatch(
            frame ->
                frame.getClassName().startsWith(type) && frame.getMethodName().startsWith(method));
  }

  private final class Exits extends Handler {
    @Override
    public void publish(LogRecord entry) {
      Matcher number = Pattern.compile("-?\\d+").matcher(String.valueOf(entry.getMessage()));
      if (number.find()) {
        status = Integer.parseInt(number.group()) & 0xFF;
      }
    }

    @Override
    public void flush() {}

    @Override
    public void close() {
      Thread.ofPlatform().name("canele-exits").daemon().start(ExitStatus.this::listenAfterReset);
    }
  }
}
