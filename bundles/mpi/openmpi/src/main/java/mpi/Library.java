package mpi;

import static java.util.Objects.requireNonNull;

import java.util.Map;
import mpi.host.Host;
import org.canele.mpi.Session;
import org.canele.mpi.error.ErrorClass;
import org.canele.mpi.error.MpiError;
import org.jspecify.annotations.Nullable;

/** Whether MPI has started and ended in this process, and its session in between. */
final class Library {
  static final long EPOCH_NS = System.nanoTime();

  private static volatile @Nullable Started started;

  /** What Init made and was given. */
  record Started(Session session, int level, Thread main) {}

  private Library() {}

  static synchronized void start(String call, int level) throws MPIException {
    try {
      Started earlier = started;
      if (earlier != null) {
        throw earlier.session.isOpen()
            ? ErrorClass.OTHER.error("MPI has been started already")
            : earlier.session.tooLate();
      }
      ErrorClass.ARG.index(level, MPI.THREAD_MULTIPLE + 1, "required");
      Session session = Host.service().start();
      MPI.COMM_WORLD.bind(session.world());
      MPI.COMM_SELF.bind(session.self());
      MPI.INFO_ENV
          .entries()
          .putAll(
              Map.of(
                  "maxprocs",
                  Integer.toString(session.world().size()),
                  "wdir",
                  System.getProperty("user.dir")));
      started = new Started(session, level, Thread.currentThread());
      Host.expectFinalize(true);
    } catch (RuntimeException failure) {
      throw Handling.WORLD.raise(call, failure);
    }
  }

  static void finish() throws MPIException {
    Session session = Handling.WORLD.call("MPI.Finalize", Library::session);
    Host.expectFinalize(false);
    try {
      session.provider().finish(session);
    } catch (RuntimeException failure) {
      throw Handling.WORLD.handle("MPI.Finalize", MpiError.from(failure));
    }
  }

  static boolean hasStarted() {
    return started != null;
  }

  static boolean hasEnded() {
    Started now = started;
    return now != null && !now.session.isOpen();
  }

  /** Returns why no call can be made now, or null if one can. */
  static @Nullable MpiError obstacle() {
    Started now = started;
    if (now == null) {
      return ErrorClass.OTHER.error("called before MPI.Init");
    }
    return now.session.isOpen() ? null : now.session.tooLate();
  }

  static Started running() {
    MpiError obstacle = obstacle();
    if (obstacle != null) {
      throw obstacle;
    }
    return requireNonNull(started);
  }

  static Session session() {
    return running().session;
  }

  /** Returns how a message about this rank starts. */
  static String speaker() {
    Started now = started;
    return now == null ? "" : "rank " + now.session.engine().rank() + ": ";
  }
}
