package org.canele.launcher.runtime;

import org.canele.Request;
import org.canele.coll.Group;
import org.canele.core.engine.ServiceLocator;
import org.canele.mpi.Mpi;
import org.canele.mpi.Session;
import org.canele.reduce.Operator;
import org.canele.sendrecv.Channel;

/**
 * The job that {@code canele cache} records: it loads the classes that most jobs load. It leaves
 * the package {@code mpi} alone, so that one cache serves programs for either MPI API.
 */
public final class Rehearsal {
  private static final int[] SIZES = {8, 1 << 20};

  private Rehearsal() {}

  /** Runs one of two ranks. */
  public static void main(String[] args) throws InterruptedException {
    Session session = ServiceLocator.onClassPath().service(Mpi.class).start();
    try (Channel channel = Channel.open("canele.rehearsal");
        Group group = Group.open("canele.rehearsal.group")) {
      int peer = 1 - channel.rank();
      for (int size : SIZES) {
        Request receive = channel.startReceive(peer, 0, new byte[size]);
        channel.send(peer, 0, new byte[size]);
        receive.await();
      }
      group.allReduce(new int[1], Operator.SUM);
    }
    session.provider().finish(session);
  }
}
