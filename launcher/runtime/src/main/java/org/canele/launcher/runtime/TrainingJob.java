package org.canele.launcher.runtime;

import java.io.Serializable;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.invoke.StringConcatFactory;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.canele.Request;
import org.canele.coll.Group;
import org.canele.core.engine.Engine;
import org.canele.core.engine.ServiceLocator;
import org.canele.launcher.foreign.ForeignTraining;
import org.canele.reduce.Operator;
import org.canele.sendrecv.Channel;

/** The job that a rank's start-up cache records. It does what most programs do. */
public final class TrainingJob {
  /**
   * The argument that also trains the larger cache, for ranks that use a framework, TCP or another
   * launcher.
   */
  public static final String FULL = "full";

  /** Each package {@code mpi} has this class, and only one of them is on the class path. */
  public static final String MPI_PROGRAM = "mpi.host.TrainingProgram";

  /** The rank that records ends last, so that it also runs the code for the end of a peer. */
  private static final Duration OUTLIVE_PEERS = Duration.ofMillis(500);

  private TrainingJob() {}

  /** Runs one rank. */
  public static void main(String[] args) throws Throwable {
    useTheJdk();
    int rank = ServiceLocator.onClassPath().service(Engine.class).rank();
    try (Channel channel = Channel.open("canele.training");
        Group group = Group.open("canele.training.group")) {
      Request receive = channel.startReceive(Channel.ANY_SOURCE, 0, new int[1]);
      channel.send((channel.rank() + 1) % channel.size(), 0, new int[1]);
      receive.await();
      group.allReduce(new int[1], Operator.SUM);
      // Rank 1 records the cache. Make it the lowest rank of a group, because that rank runs more
      // code.
      if (channel.rank() > 0) {
        try (Group others = Group.open("canele.training.others", new int[] {1, 2})) {
          others.barrier();
        }
      }
      if (List.of(args).contains(FULL)) {
        useTcp(channel);
        ForeignTraining.run();
      }
    }
    MainMethod.of(MPI_PROGRAM).invoke(new String[0]);
    if (rank == 1) {
      Thread.sleep(OUTLIVE_PEERS);
    }
  }

  private static void useTcp(Channel channel) throws InterruptedException {
    Engine engine = ServiceLocator.onClassPath().service(Engine.class);
    engine.preferRail("tcp");
    for (int bytes : new int[] {1, 1 << 20}) {
      Request receive = channel.startReceive(Channel.ANY_SOURCE, 0, new byte[bytes]);
      channel.send((channel.rank() + 1) % channel.size(), 0, new byte[bytes]);
      receive.await();
    }
    engine.preferRail(null);
  }

  /**
   * Links a lambda and a string concatenation at run time, so that the cache holds the JDK classes
   * that link a program's. Ordinary ones in this class would be linked in advance and would not
   * load those classes.
   */
  private static void useTheJdk() throws Throwable {
    Supplier<String> lambda =
        (Supplier<String> & Serializable) () -> "%s %d %.3f%n".formatted("", 1, 1.0);
    MethodType type = MethodType.methodType(String.class, String.class, int.class, double.class);
    Object text =
        StringConcatFactory.makeConcat(MethodHandles.lookup(), "concat", type)
            .getTarget()
            .invoke(lambda.get(), 1, 1.0);
    System.out.println(text);
  }
}
