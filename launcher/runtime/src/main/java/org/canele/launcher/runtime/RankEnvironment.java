package org.canele.launcher.runtime;

import java.io.IOException;
import java.util.List;
import org.canele.core.control.ControlLink;
import org.canele.core.control.OwnProcess;
import org.canele.core.control.ProcessManager;
import org.canele.core.job.Settings;
import org.canele.launcher.host.Configuration;
import org.canele.launcher.pmi.Pmi;
import org.jspecify.annotations.Nullable;

/** Where a rank runs: in a JVM of its own, or as one of several threads that are ranks. */
public interface RankEnvironment extends OwnProcess {
  /** Returns the rank's shutdown sequence. */
  ShutdownSequence shutdown();

  /** Returns the rank's platform threads, and its main thread even if that is virtual. */
  default List<Thread> threads() {
    return shutdown().threads();
  }

  /** See {@link org.canele.launcher.observe.Supervision#hasOrphanThreads}. */
  default boolean hasOrphanThreads() {
    return false;
  }

  /**
   * Returns the rank's connection to another launcher. See {@link
   * org.canele.launcher.pmi.LaunchEnvironment#connect}.
   */
  Pmi connect(Settings settings, Runnable lost) throws IOException;

  /** Returns the rank's link, in the job of {@code manager} if another launcher has started it. */
  ControlLink link(Configuration configuration, @Nullable ProcessManager manager);

  /** Runs {@code listen} when {@code canele ctl} may want to reach the rank. */
  default void whenOrdersAreWanted(Runnable listen) {
    listen.run();
  }

  /** Assigns the calling thread, and the threads that it starts, to this rank. */
  default void adoptCaller() {}

  /** Is called on the rank's main thread, before the program's main class is loaded. */
  default void prepareProgram() {}

  /** Returns the number of ranks in the JVM if this is the first of them, and otherwise 0. */
  int ranksFromHere();

  /** Returns the rank's place among those of its JVM, from 0. */
  int indexInJvm();
}
