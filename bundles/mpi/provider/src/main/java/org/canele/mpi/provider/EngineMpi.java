package org.canele.mpi.provider;

import java.time.Duration;
import java.util.List;
import org.canele.core.engine.Waits;
import org.canele.mpi.Communicator;
import org.canele.mpi.Session;
import org.canele.mpi.error.ErrorClass;
import org.canele.mpi.request.Retries;
import org.canele.mpi.spi.CollectiveCalls;
import org.canele.mpi.spi.Constructors;
import org.canele.mpi.spi.FileCalls;
import org.canele.mpi.spi.MpiProvider;
import org.canele.mpi.spi.PointToPoint;
import org.canele.mpi.spi.Ports;
import org.canele.mpi.spi.RemoteAccess;
import org.canele.mpi.spi.Windows;
import org.osgi.service.component.annotations.Component;

/** Carries out MPI's calls on the engine and on coll. */
@Component
public final class EngineMpi implements MpiProvider {
  /**
   * A call that blocks may still be running when this bundle has been replaced, and can then load
   * no more of its classes. So those that the fields below do not load are loaded here.
   */
  @SuppressWarnings("UnusedVariable")
  private static final List<Class<?>> LOADED =
      List.of(
          Envelopes.class,
          CollCalls.class,
          Operands.class,
          Neighbours.class,
          Meetings.class,
          EdgeExchange.class,
          Agreement.class,
          Footprint.class,
          Footprint.Tracer.class);

  private static final Duration LONGEST_FLUSH = Duration.ofMinutes(10);

  private final PointToPoint pointToPoint = new Messages();
  private final Constructors constructors = new Communicators();
  private final Ports ports = new JobPorts();
  private final Windows windows = new WindowEpochs();
  private final RemoteAccess remoteAccess = new WindowOperations();
  private final FileCalls files = new SharedFiles();

  @Override
  public PointToPoint pointToPoint() {
    return pointToPoint;
  }

  @Override
  public CollectiveCalls collectives(Communicator communicator, boolean blocking) {
    return new CollCalls(communicator, blocking);
  }

  @Override
  public Constructors constructors() {
    return constructors;
  }

  @Override
  public Ports ports() {
    return ports;
  }

  @Override
  public Windows windows() {
    return windows;
  }

  @Override
  public RemoteAccess remoteAccess() {
    return remoteAccess;
  }

  @Override
  public FileCalls files() {
    return files;
  }

  /**
   * Past the barrier every rank has finished its receives, so whatever is to be delivered has been,
   * buffered or not. What is left would never be received, and is withdrawn.
   */
  @Override
  public void finish(Session session) {
    try {
      Waits.joinUninterruptibly(session.world().collectives().startBarrier());
    } finally {
      // Also when a rank has died, for the survivors' sake.
      flushAndClose(session);
    }
  }

  private static void flushAndClose(Session session) {
    try {
      if (!Retries.uninterrupted(() -> session.engine().flush(LONGEST_FLUSH))) {
        throw ErrorClass.OTHER.error(
            "other ranks have not acknowledged this one's messages in "
                + LONGEST_FLUSH.toMinutes()
                + " minutes");
      }
    } finally {
      session.close();
    }
  }
}
