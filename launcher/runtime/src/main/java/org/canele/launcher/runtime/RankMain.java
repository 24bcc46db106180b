package org.canele.launcher.runtime;

import java.util.Arrays;
import java.util.Optional;
import org.canele.CaneleException;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.core.job.Settings;
import org.canele.launcher.message.SetupFailure;

/** What the launcher starts in each rank's JVM: the program, with a rank's life around it. */
public final class RankMain {

  private RankMain() {}

  /** Takes the program's main class and then its arguments. */
  public static void main(String[] args) {
    Settings settings =
        key -> Optional.ofNullable(System.getProperty(key)).filter(value -> !value.isBlank());
    RankProcess self = RankProcess.CURRENT;
    // Under another launcher there is neither, and the rank looks after itself.
    Optional<JobDirectory> given = JobDirectory.named(settings);
    Optional<Lifeline> lifeline =
        given.map(
            directory ->
                new Lifeline(
                    directory, () -> self.whileNotStarting(() -> abandon(directory, settings))));
    lifeline.ifPresent(Lifeline::start);
    lifeline.ifPresent(watch -> self.exit().onEnd(watch::release));
    self.exit().ownStreams();
    MainMethod main;
    try {
      // Now, so that a program that computes for long before its first call is not taken for dead.
      var _ = self.begin();
      try {
        main = MainMethod.of(args[0]);
      } finally {
        // Even for a rank that lacks the class, since the others may wait for it at their start.
        self.rank();
      }
    } catch (CaneleException failure) {
      String reason = String.valueOf(failure.getMessage());
      given.ifPresentOrElse(
          directory -> new Reports(directory).fail(Integer.getInteger(JobKeys.RANK), reason),
          () -> self.exit().reportOnce(reason));
      self.exit().abort(SetupFailure.STATUS);
      return;
    }
    run(main, Arrays.copyOfRange(args, 1, args.length));
  }

  private static void run(MainMethod main, String[] arguments) {
    try {
      main.invoke(arguments);
      RankProcess.CURRENT.exit().mainReturned();
    } catch (Throwable thrown) {
      try {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
      } finally {
        // During the shutdown an exit would block, and a hook may be waiting for this thread.
        if (!JvmShutdown.hasBegun()) {
          System.exit(1);
        }
      }
    }
  }

  /** With the launcher gone, no one else will clean up, or stop a shutdown hook that hangs. */
  private static void abandon(JobDirectory directory, Settings settings) {
    try {
      ProcessHandle.current().descendants().forEach(ProcessHandle::destroyForcibly);
      directory.remove(settings);
    } finally {
      Runtime.getRuntime().halt(1);
    }
  }
}
