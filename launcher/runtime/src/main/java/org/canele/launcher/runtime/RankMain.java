package org.canele.launcher.runtime;

import java.io.PrintStream;
import java.util.Arrays;
import java.util.Optional;
import org.canele.CaneleException;
import org.canele.control.directory.JobDirectory;
import org.canele.control.directory.JobKeys;
import org.canele.core.job.Settings;
import org.canele.launcher.message.RankOutput;
import org.canele.launcher.message.SetupFailure;
import org.canele.launcher.message.StandardStream;
import org.canele.launcher.natives.CoreBinding;
import org.canele.launcher.pmi.RankPlace;

/** The main class of each rank's JVM. It starts the rank, runs the program and ends the rank. */
public final class RankMain {

  /** The calling rank's system properties. */
  public static final Settings PROPERTIES =
      key -> Optional.ofNullable(System.getProperty(key)).filter(value -> !value.isBlank());

  private RankMain() {}

  /** Takes the program's main class and then its arguments. */
  public static void main(String[] args) {
    RankProcess self = RankProcess.current();
    // Under another launcher there is no job directory yet, and no launcher's lock to watch.
    Optional<JobDirectory> given = JobDirectory.named(PROPERTIES);
    if (given.isPresent()) {
      self.exit()
          .onEnd(LauncherWatch.watch(given.get(), PROPERTIES, self::whileNotStarting)::release);
    }
    run(self, args);
  }

  /** Starts a rank and runs its program on this thread, whose context class loader finds it. */
  public static void run(RankProcess self, String[] args) {
    Optional<JobDirectory> given = JobDirectory.named(PROPERTIES);
    self.exit().ownStreams();
    MainMethod main;
    try {
      // Start the rank now, so that a program that computes for long before its first call is not
      // taken for dead.
      self.beginAsLaunchedRank();
      try {
        self.environment().prepareProgram();
        main = MainMethod.of(args[0]);
      } finally {
        // Finish starting even if the class is missing, because other ranks may be waiting for this
        // one.
        self.rank();
      }
      if (given.isEmpty()
          && PROPERTIES.text(JobKeys.THREADS).isEmpty()
          && !RankOutput.isPlain(PROPERTIES)) {
        redirectOutput(self);
      }
      self.rank().offerMpi();
      // Bind only now, so that the threads created by the rank's start do not inherit the binding.
      if (CoreBinding.CORE.equals(System.getProperty(CoreBinding.KEY))) {
        CoreBinding.bind(self.place().localRank());
      }
    } catch (CaneleException failure) {
      String reason = String.valueOf(failure.getMessage());
      given.ifPresentOrElse(
          directory -> new Reports(directory).fail(Integer.getInteger(JobKeys.RANK), reason),
          () -> self.exit().reportOnce(reason));
      self.exit().abort(SetupFailure.STATUS);
      return;
    }
    invoke(self, main, Arrays.copyOfRange(args, 1, args.length));
  }

  /**
   * Tags and stores the rank's output in this JVM, because only Canele's own launcher does that for
   * its ranks.
   */
  private static void redirectOutput(RankProcess self) {
    RankPlace place = self.place();
    RankOutput output = new RankOutput(PROPERTIES, place.size(), self.exit()::loseOutput);
    PrintStream out = printer(output, place.rank(), StandardStream.OUT);
    System.setOut(out);
    System.setErr(
        PROPERTIES.flag(RankOutput.MERGE)
            ? out
            : printer(output, place.rank(), StandardStream.ERR));
  }

  private static PrintStream printer(RankOutput output, int rank, StandardStream stream) {
    return new PrintStream(
        output.open(rank, stream, stream.printer()), true, stream.printer().charset());
  }

  private static void invoke(RankProcess self, MainMethod main, String[] arguments) {
    OutOfMemory outOfMemory = new OutOfMemory(self.rank().rank().engine().rank());
    outOfMemory.watch(self.environment().shutdown());
    try {
      main.invoke(arguments);
      self.exit().mainReturned();
    } catch (Throwable thrown) {
      try {
        Thread thread = Thread.currentThread();
        thread.getUncaughtExceptionHandler().uncaughtException(thread, thrown);
      } finally {
        outOfMemory.tellIfCauseOf(thrown);
        // During the shutdown an exit would block, and a hook may be waiting for this thread.
        if (!self.environment().shutdown().hasBegun()) {
          self.environment().shutdown().exit(1);
        }
      }
    }
  }
}
