package org.canele.launcher.cache;

import java.security.SecureRandom;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.canele.launcher.runtime.TrainingJob;
import org.canele.launcher.threads.ThreadsTraining;

/**
 * A run of the command that records one file of the cache.
 *
 * @param ofRank whether one of the job's ranks records the file, rather than the command's JVM
 * @param arguments the command line
 */
public record Training(String kind, boolean ofRank, List<String> arguments) {
  /**
   * The system property that is true in a training run, which ignores the installation's settings.
   */
  public static final String RUNNING = "canele.cache.training";

  /** The start of the JVM option that says how long a listed method stays at tier 2. */
  public static final String PROFILE_DELAY = "-XX:Tier2ProfileDelayFactor=";

  /** The kind of the command's JVM. */
  static final String COMMAND = "command";

  /** The kind of the command's JVM when it compiles a source file. */
  static final String COMPILER = "compiler";

  /** The methods that a rank's cache lists, if they have run. */
  private static final List<String> LISTED =
      List.of("org/canele/*.*", "mpi/*.*", "mpjbuf/*.*", "java/io/Object*.*");

  /**
   * The methods that make a receive's status are not listed. They must have a profile when the
   * program's loop is compiled, or the JIT would not inline them and remove that object.
   */
  private static final List<String> MAKING_STATUS =
      List.of("mpi/Comm.recv", "mpi/Comm.sendRecv", "mpi/Comm.exchange", "mpi/Status.<init>");

  /** What runs only as a rank starts and ends. Listing it would make the start slower. */
  private static final List<String> START_UP =
      List.of(
          "*.<clinit>",
          "org/canele/launcher/*.*",
          "org/canele/control/*.*",
          "org/canele/admin/*.*");

  // A cache's address is a multiple of 4 GiB, as AArch64 requires, between 1 and 64 TiB.
  private static final long ADDRESS_STEP = 1L << 32;
  private static final int FIRST_ADDRESS_STEP = 1 << 8;
  private static final int ADDRESS_STEPS = 1 << 14;

  /** The source file that the training runs compile. */
  static final String SOURCE = "Main.java";

  static final String SOURCE_TEXT =
      """
      import java.util.List;
      import mpi.MPI;

      void main(String[] args) throws Exception {
        MPI.Init(args);
        for (String word : List.of("a" + args.length)) {
          Runnable task = () -> word.length();
          task.run();
        }
        MPI.Finalize();
      }
      """;

  /**
   * Returns the kind of a rank's JVM.
   *
   * @param plain whether it uses only shared memory, with no other driver, no OSGi framework and no
   *     external launcher
   */
  public static String rankKind(String api, boolean plain, boolean threads) {
    return threads ? api + "-threads" : plain ? api : api + "-full";
  }

  /**
   * Returns all training runs, the most used cache first. The recording rank has a lower and a
   * higher peer, so it both dials and accepts connections.
   */
  static List<Training> all() {
    return List.of(
        rank("openmpi", true),
        rank("mpj", true),
        new Training(COMMAND, false, run("-n", "2", "--threads=1", "-cp", "classes", "Main")),
        new Training(COMPILER, false, run("-n", "1", SOURCE)),
        threads("openmpi"),
        threads("mpj"),
        rank("openmpi", false),
        rank("mpj", false));
  }

  private static Training rank(String api, boolean plain) {
    List<String> arguments =
        new ArrayList<>(run("-n", "3", "--api", api, "-cp", "none", TrainingJob.class.getName()));
    if (!plain) {
      arguments.add(1, "--job=training-" + ProcessHandle.current().pid());
      arguments.add(TrainingJob.FULL);
    }
    return new Training(rankKind(api, plain, false), true, arguments);
  }

  private static Training threads(String api) {
    List<String> arguments = new ArrayList<>(rank(api, true).arguments());
    arguments.addAll(1, List.of("--threads", "-Dcanele.threads.virtual=true"));
    arguments.set(arguments.size() - 1, ThreadsTraining.class.getName());
    return new Training(rankKind(api, true, true), true, arguments);
  }

  private static List<String> run(String... arguments) {
    // A cache that is made with a larger heap than 32 GiB cannot be used with a smaller one.
    return Stream.concat(Stream.of("run", "-J-Xmx1g"), Stream.of(arguments)).toList();
  }

  /**
   * Returns the options that record the cache of the command's JVM. Adapters are left out because
   * they are machine code, and a cluster's processors may differ.
   */
  static List<String> recordingOptions(String file) {
    return List.of(
        "-XX:AOTCacheOutput=" + file, "-XX:-AOTAdapterCaching", "-XX:-AOTRecordTraining");
  }

  /**
   * Returns the options that record a rank's cache. It also lists each method of Canele and of
   * serialization that has run, as one that the JIT compiled at tier 2, which is quick code that
   * collects no profile. A later JVM keeps a listed method at that tier until it has run long
   * enough to repay an optimising compilation. Inlining is off, or the JDK's other methods would be
   * listed too, and a program's own hot loops would find them without a profile.
   */
  static List<String> rankRecordingOptions(String file) {
    List<String> options =
        new ArrayList<>(
            List.of(
                "-XX:AOTCacheOutput=" + file,
                "-XX:-AOTAdapterCaching",
                "-XX:SharedBaseAddress=" + randomAddress(),
                "-Xcomp",
                "-XX:TieredStopAtLevel=2",
                "-XX:-Inline",
                // A JDK that lacks this option gets no cache, so its ranks never get the option.
                PROFILE_DELAY + 1));
    LISTED.forEach(methods -> options.add("-XX:CompileCommand=compileonly," + methods));
    Stream.concat(MAKING_STATUS.stream(), START_UP.stream())
        .forEach(methods -> options.add("-XX:CompileCommand=exclude," + methods));
    return options;
  }

  /**
   * Returns where a rank maps its cache. The JDK would move the cache to a new address in each JVM,
   * which takes 8 ms and copies its pages. Here the address is drawn once for each cache.
   */
  private static long randomAddress() {
    return new SecureRandom().nextLong(FIRST_ADDRESS_STEP, ADDRESS_STEPS) * ADDRESS_STEP;
  }
}
