package mpi;

import java.util.Arrays;
import java.util.Set;
import mpi.host.Host;
import mpjbuf.sections.ObjectRules;
import org.canele.mpi.Session;
import org.canele.mpi.error.ErrorClass;
import org.jspecify.annotations.Nullable;

/** This process's MPI, from Init to Finalize. */
final class Library {
  static final Intracomm WORLD = new Intracomm(null);
  static final Intracomm SELF = new Intracomm(null);

  /** The third argument that MPJ Express's launchers give to {@code main}. */
  private static final Set<String> DEVICES =
      Set.of("smpdev", "niodev", "hybdev", "mxdev", "native");

  private static final int LEADING_ARGUMENTS = 3;

  private static volatile @Nullable Session session;
  private static volatile @Nullable Thread mainThread;
  private static boolean initCalled;

  private Library() {}

  /** MPJ Express's {@code initThread} starts nothing, so its programs call {@code Init} too. */
  static synchronized void start(boolean byInit) {
    if (session == null) {
      // A wrong setting is reported now, and not at the first message of objects.
      ObjectRules _ = ObjectRules.now();
      Session started = Host.service().start();
      WORLD.bind(started.world());
      SELF.bind(started.self());
      mainThread = Thread.currentThread();
      session = started;
      Host.expectFinalize(true);
    }
    session();
    if (byInit && initCalled) {
      throw ErrorClass.OTHER.error("MPI has been started already");
    }
    initCalled |= byInit;
  }

  /** Returns the program's own arguments, whether or not a launcher put its three before them. */
  static String[] ownArguments(String @Nullable [] args) {
    if (args == null) {
      return new String[0];
    }
    boolean led =
        args.length >= LEADING_ARGUMENTS
            && String.valueOf(args[0]).matches("\\d+")
            && DEVICES.contains(String.valueOf(args[2]));
    return Arrays.copyOfRange(args, led ? LEADING_ARGUMENTS : 0, args.length);
  }

  static Session session() {
    Session now = session;
    if (now == null || !now.isOpen()) {
      throw now == null ? ErrorClass.OTHER.error("called before MPI.Init") : now.tooLate();
    }
    return now;
  }

  /** A program may conclude from any call's return that a receive which it freed has ended. */
  static void storeFreedReceives() {
    Session now = session;
    if (now != null) {
      now.orphans().storeEnded();
    }
  }

  static boolean isRunning() {
    Session now = session;
    return now != null && now.isOpen();
  }

  static boolean isMainThread() {
    return Thread.currentThread().equals(mainThread);
  }

  /** Returns how a message about this rank starts. */
  static String speaker() {
    Session now = session;
    return now == null ? "" : "rank " + now.engine().rank() + ": ";
  }
}
