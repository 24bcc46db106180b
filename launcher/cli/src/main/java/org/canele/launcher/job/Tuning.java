package org.canele.launcher.job;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.canele.launcher.cache.StartCache;
import org.canele.launcher.cache.Training;

/** The JVM options that only make a rank faster. */
final class Tuning {
  private static final Path HUGE_PAGES = Path.of("/sys/kernel/mm/transparent_hugepage");

  /**
   * The packages whose JIT thresholds are raised. A rank runs them mostly during start-up, and
   * compiling that code would take longer than the start-up itself. Code that stays hot still
   * reaches the higher thresholds quickly. Eight ranks on two cores start in a quarter less time.
   */
  private static final List<String> COMPILED_LATE =
      List.of("java/*.*", "jdk/*.*", "sun/*.*", "org/apache/felix/*.*", "org/osgi/*.*");

  /**
   * The JDK code for access to messages, buffers and numbers, which keeps lower thresholds. If a
   * loop over a buffer is compiled before its accessors have a profile, they are not inlined, and
   * each element costs a call.
   */
  private static final List<String> ACCESSORS =
      List.of(
          "jdk/internal/foreign/*.*",
          "jdk/internal/misc/ScopedMemoryAccess.*Internal",
          "jdk/internal/misc/Unsafe.*Unaligned",
          "java/lang/invoke/VarHandle*.*",
          "java/nio/Direct*.*",
          "*Buffer.*",
          "java/math/*.*");

  /**
   * JDK code that programs run in hot loops but start-up does not: serialization, switches between
   * virtual threads, text and sorting. It keeps the default thresholds.
   */
  private static final List<String> COMPILED_AS_USUAL =
      List.of(
          "java/io/Object*.*",
          "java/lang/VirtualThread*.*",
          "jdk/internal/vm/Continuation*.*",
          "jdk/internal/reflect/*.*",
          "java/util/regex/*.*",
          "java/util/Formatter*.*",
          "java/text/*.*",
          "jdk/internal/math/*.*",
          "java/util/DualPivotQuicksort*.*",
          "*TimSort.*",
          "java/util/Tree*.*");

  /**
   * The calls of MPI that are not inlined into a program's loops. Each rank that is a thread may
   * have its own copy of those loops, and each would otherwise hold a copy of the library's code.
   */
  private static final List<String> NOT_INLINED =
      List.of("mpi/Intracomm.*", "mpi/Request.Wait*", "mpi/Comm.I*");

  /**
   * HotSpot profiles a method that the cache lists after 200 calls times this. Profiling and
   * optimising the message path costs a rank as much time as about a million messages then save.
   */
  private static final int PROFILE_DELAY = 5000;

  /**
   * The same for a JVM of more ranks than cores. Its messages have more code to run, and its ranks
   * share the cost of compiling that.
   */
  private static final int CROWDED_PROFILE_DELAY = 300;

  /**
   * The iterations after which a loop is compiled in such a JVM, in place of 60,000. A virtual
   * thread that has an interpreted method on its stack yields by HotSpot's slow path.
   */
  private static final int CROWDED_LOOP_THRESHOLD = 2000;

  /** How often code reports its calls and iterations to the JIT, as powers of two. */
  private static final List<String> REPORTS =
      List.of(
          // A listed method is compiled at the first report of its calls. This makes that as late
          // as for any other, so that less of the start-up is compiled.
          "-XX:Tier0InvokeNotifyFreqLog=8",
          // A method with a loop leaves tier 2 at the first report of its iterations.
          "-XX:Tier2BackedgeNotifyFreqLog=24",
          // Each report of calls searches the CompileCommand options, at 6% of a message's time.
          "-XX:Tier2InvokeNotifyFreqLog=14");

  private static final String COMMAND_FILE = "-XX:CompileCommandFile=";

  private Tuning() {}

  /**
   * Returns the options for a rank that has a start-up cache. They keep the methods that the cache
   * lists at tier 2 until optimising them pays: see {@link Training}.
   *
   * @param ranks the number of ranks in the JVM
   * @param chosen the user's JVM options
   */
  static List<String> cachedOptions(StartCache cache, int ranks, String chosen) {
    List<String> options = new ArrayList<>(REPORTS);
    if (ranks > Runtime.getRuntime().availableProcessors()) {
      options.add(Training.PROFILE_DELAY + CROWDED_PROFILE_DELAY);
      options.add("-XX:Tier3BackEdgeThreshold=" + CROWDED_LOOP_THRESHOLD);
    } else {
      options.add(Training.PROFILE_DELAY + PROFILE_DELAY);
      // The user's own file may be named in an environment variable, which this would override.
      if (!chosen.contains(COMMAND_FILE)) {
        options.add(COMMAND_FILE + cache.inlinedMethods());
      }
    }
    return options;
  }

  /** Returns the options of each of {@code size} ranks on this machine. */
  static List<String> rankOptions(int size) {
    List<String> options = new ArrayList<>(List.of("-XX:CompileCommand=quiet"));
    COMPILED_LATE.forEach(methods -> options.add(thresholds(methods, "16.0")));
    boolean oversubscribed = size > Runtime.getRuntime().availableProcessors();
    // With more ranks than cores, the handshakes with many peers would trigger compilation of the
    // accessors, on cores that other ranks need.
    ACCESSORS.forEach(methods -> options.add(thresholds(methods, oversubscribed ? "8.0" : "1.0")));
    COMPILED_AS_USUAL.forEach(methods -> options.add(thresholds(methods, "1.0")));
    NOT_INLINED.forEach(methods -> options.add("-XX:CompileCommand=dontinline," + methods));
    // Huge pages mean fewer page faults as the heap fills: a job that fills and reads 512 MiB takes
    // a fifth less time. With more ranks than cores they stay
    // off, to save memory.
    if (!oversubscribed && Files.exists(HUGE_PAGES)) {
      // Logging is off because the JVM would warn on standard output if huge pages are unavailable.
      options.addAll(List.of("-Xlog:pagesize=off", "-XX:+UseTransparentHugePages"));
    }
    return options;
  }

  private static String thresholds(String methods, String scale) {
    return "-XX:CompileCommand=CompileThresholdScaling," + methods + "," + scale;
  }
}
