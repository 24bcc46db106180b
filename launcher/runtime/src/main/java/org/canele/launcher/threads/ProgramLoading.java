package org.canele.launcher.threads;

import static org.canele.launcher.threads.ThreadHost.SHARE_CODE;

import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.canele.core.control.OwnProcess;
import org.canele.launcher.host.Configuration;
import org.canele.launcher.message.SetupFailure;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a JVM's ranks run a {@link SharedProgram} or a copy each. It reads and rewrites
 * the classes on a thread of its own, while the ranks start.
 */
final class ProgramLoading {
  private final RankClasses classes;
  private final boolean required;
  private final CompletableFuture<Optional<SharedProgram>> shared;
  private volatile @Nullable String obstacle;

  /**
   * Begins to load.
   *
   * @param wholeJob whether this JVM has all of the job's ranks
   * @param virtual whether the ranks are virtual threads. Ranks that have a core each are better
   *     off with copies, since they would contend for the counters with which the JIT profiles
   *     shared code.
   */
  ProgramLoading(
      RankClasses classes,
      String mainClass,
      Configuration configuration,
      boolean wholeJob,
      boolean virtual) {
    this.classes = classes;
    required = ThreadHost.choice(configuration, SHARE_CODE, false);
    boolean wanted = ThreadHost.choice(configuration, SHARE_CODE, virtual);
    obstacle = obstacleIn(configuration, wholeJob);
    shared =
        CompletableFuture.supplyAsync(
            () -> load(mainClass, wanted && obstacle == null),
            task -> OwnProcess.plainThread("canele-load", task).start());
  }

  private static @Nullable String obstacleIn(Configuration configuration, boolean wholeJob) {
    if (!wholeJob) {
      return "ranks in another JVM could send objects of other classes";
    } else if (configuration.needsFramework()) {
      return "the job starts with a framework, whose bundles could use its static fields";
    } else if (configuration.text(ThreadHost.SHARED).isPresent()) {
      return ThreadHost.SHARED + " is set";
    }
    return configuration.flag(ThreadHost.DEBUGGED)
        ? "a debugger would miss its static fields"
        : null;
  }

  private Optional<SharedProgram> load(String mainClass, boolean share) {
    try {
      if (share) {
        return Optional.of(SharedProgram.load(classes, mainClass));
      }
    } catch (NotShareable refusal) {
      obstacle = refusal.getMessage();
    }
    try {
      classes.find(mainClass);
    } catch (ClassNotFoundException | LinkageError failure) {
      // Each rank reports it when it loads the class.
    }
    return Optional.empty();
  }

  /**
   * Waits until the calling rank may load the main class.
   *
   * @throws org.canele.CaneleException if the settings require shared code, and it cannot be
   */
  void enter(RankLoader rank) {
    Optional<SharedProgram> program = shared.join();
    if (program.isPresent()) {
      program.get().enter(rank);
    } else if (required) {
      throw SetupFailure.of(
          "the ranks cannot share the program's code, as %s asks: %s"
              .formatted(SHARE_CODE, obstacle));
    }
  }
}
