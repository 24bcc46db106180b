package org.canele.tests.cluster.programs;

import org.canele.CaneleException;
import org.canele.coll.Group;
import org.canele.reduce.Operator;
import org.canele.sendrecv.Channel;

/** Rank 1 exits or waits to be killed. Ranks 0 and 2 wait for it, and then go on by themselves. */
public final class Survive {
  void main(String[] arguments) throws InterruptedException {
    Channel channel = Channel.open("test");
    int rank = channel.rank();
    IO.println(rank + " " + ProcessHandle.current().pid());
    if (rank == 1) {
      Thread.sleep(arguments.length == 0 ? Long.MAX_VALUE : 0);
      System.exit(0);
    }
    try {
      channel.receive(1, 0, new int[1]);
    } catch (CaneleException failure) {
      String who = failure.getMessage().contains("rank 1 has") ? "rank 1" : failure.getMessage();
      try (Group survivors = Group.open("survivors", new int[] {0, 2})) {
        IO.println(
            "%d: %s of %s; the survivors add up to %d"
                .formatted(rank, failure.reason(), who, survivors.allReduce(rank, Operator.SUM)));
      }
    }
  }
}
