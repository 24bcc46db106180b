package org.canele.launcher.threads;

import java.lang.invoke.MethodHandles;
import org.canele.launcher.catalog.LibraryClasses;
import org.canele.launcher.runtime.TrainingJob;

/** The job that the start-up cache of a JVM of threads records. */
public final class ThreadsTraining {
  private ThreadsTraining() {}

  /**
   * Runs one rank. It also rewrites a program both as a rank's copy and as shared code, since this
   * job's own classes need neither.
   */
  public static void main(String[] args) throws Throwable {
    new RankClasses(ClassLoader.getSystemClassLoader(), _ -> false)
        .find(TrainingJob.class.getName());
    SharedProgram.load(
        new RankClasses(ClassLoader.getSystemClassLoader(), LibraryClasses::isShared),
        TrainingJob.MPI_PROGRAM);
    InitialisationCheck.link(MethodHandles.lookup(), "check", InitialisationCheck.TYPE, 0);
    TrainingJob.main(args);
  }
}
