package org.canele.launcher.job;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.canele.control.directory.JobKeys;
import org.canele.launcher.cache.StartCache;
import org.canele.launcher.cache.Training;
import org.canele.launcher.host.Configuration;
import org.canele.launcher.program.ClassPath;
import org.canele.launcher.runtime.RankMain;
import org.canele.launcher.threads.ThreadHost;

/** The JDK that the launcher runs on, and the flags that its children get. */
public final class Jvm {
  /**
   * These flags silence the JVM's warnings about the drivers' native calls, and about Felix's use
   * of {@code sun.misc.Unsafe}.
   */
  private static final List<String> QUIET =
      List.of("--enable-native-access=ALL-UNNAMED", "--sun-misc-unsafe-memory-access=allow");

  /**
   * The JVM's default maximum heap, as a percentage of RAM. A machine's ranks divide it among them.
   */
  private static final double HEAP_PERCENT = 25;

  private static final String COLLECTOR = "-XX:\\+Use(Serial|Parallel|G1|Z|Shenandoah|Epsilon)GC";

  private Jvm() {}

  /** Returns the path of one of the JDK's commands. */
  public static String tool(String name) {
    return Path.of(System.getProperty("java.home"), "bin", name).toString();
  }

  /** Runs a command on the launcher's own terminal, and returns its exit status. */
  public static int runToEnd(ProcessBuilder command) throws IOException, InterruptedException {
    Process child = command.inheritIO().start();
    Runtime.getRuntime().addShutdownHook(new Thread(() -> Processes.stop(List.of(child))));
    return child.waitFor();
  }

  /**
   * Returns the command of one JVM, with the options {@code own} added to those that all the job's
   * JVMs get.
   *
   * @param first the first of the JVM's {@code count} ranks
   */
  static List<String> rankCommand(
      JobSpec spec,
      JobSpec.Part part,
      ClassPath classPath,
      List<String> own,
      int first,
      int count,
      boolean launchedHere) {
    List<String> user = new ArrayList<>(spec.debuggers().announce(first, count));
    for (String option : part.jvmOptions()) {
      user.add(withRank(option, first));
    }
    List<String> command = new ArrayList<>(List.of(tool("java")));
    command.addAll(rankOptions(spec, part, user, count, launchedHere));
    command.addAll(own);
    if (spec.hasThreads() && spec.input() != 0) {
      command.add("-D" + ThreadHost.INPUT + "=" + spec.input());
    }
    if (spec.name() != null) {
      command.add("-D" + JobKeys.NAME + "=" + spec.name());
    }
    Class<?> main = spec.hasThreads() ? ThreadHost.class : RankMain.class;
    command.addAll(List.of("-cp", classPath.toString(), main.getName()));
    command.add(part.program().mainClass());
    command.addAll(part.arguments());
    return command;
  }

  /**
   * Replaces {@code %r} in a JVM option with the rank. Canele's own settings are left alone,
   * because they are the same on all ranks, and the launcher has validated them as given.
   */
  private static String withRank(String option, int rank) {
    if (!option.contains("%r") || option.startsWith("-Dcanele.")) {
      return option;
    }
    return Pattern.compile("%%r|%r")
        .matcher(option)
        .replaceAll(found -> found.group().equals("%r") ? Integer.toString(rank) : "%r");
  }

  /** Returns the options of each rank, ending with the user's, which prevail. */
  private static List<String> rankOptions(
      JobSpec spec, JobSpec.Part part, List<String> user, int count, boolean launchedHere) {
    boolean threads = spec.hasThreads();
    int jvms = spec.size();
    if (threads && launchedHere) {
      jvms = 0;
      for (JobSpec.Part each : spec.parts()) {
        jvms += each.threads().size();
      }
    }
    String chosen = String.join(" ", user);
    for (String variable : List.of("JAVA_TOOL_OPTIONS", "JDK_JAVA_OPTIONS", "_JAVA_OPTIONS")) {
      chosen +=
          " " + part.variables().getOrDefault(variable, System.getenv().getOrDefault(variable, ""));
    }
    List<String> options = new ArrayList<>(QUIET);
    // A killed JVM would leave its hsperfdata file behind.
    options.add("-XX:-UsePerfData");
    options.addAll(Tuning.rankOptions(jvms));
    if (!chosen.contains("GC") || !Pattern.compile(COLLECTOR).matcher(chosen).find()) {
      // The parallel collector is the default, because G1's write barrier adds to message latency.
      options.add("-XX:+UseParallelGC");
    }
    if (!chosen.contains("-XX:MaxRAMPercentage")) {
      options.add("-XX:MaxRAMPercentage=" + HEAP_PERCENT / jvms);
    }
    if (threads && chosen.contains("jdwp")) {
      options.add("-D" + ThreadHost.DEBUGGED + "=true");
    }
    // The cache's options need this flag. It is always set, so that a user's own diagnostic options
    // do not work only while there is a cache.
    options.add("-XX:+UnlockDiagnosticVMOptions");
    if (StartCache.recording().isEmpty()) {
      Configuration settings = spec.settings();
      boolean plain =
          launchedHere
              && spec.name() == null
              && !settings.needsFramework()
              && settings.text(Configuration.DRIVERS).orElse("shm").equals("shm");
      String kind = Training.rankKind(spec.api(), plain, threads);
      List<String> cache = spec.cache().rankOptions(kind, chosen);
      options.addAll(cache);
      options.addAll(
          cache.isEmpty() ? List.of() : Tuning.cachedOptions(spec.cache(), count, chosen));
    }
    options.addAll(user);
    return options;
  }
}
