package org.canele.tests.cluster.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.canele.Request;
import org.canele.coll.Group;
import org.canele.core.engine.Engine;
import org.canele.core.engine.ServiceLocator;
import org.canele.reduce.Operator;
import org.canele.sendrecv.Channel;

/** Rounds of small and large messages between all pairs, all checked, until there is a file. */
public final class Chatter {
  private static final int[] LENGTHS = {2, 40_000};

  private final Channel channel = Channel.open("test");
  private final int rank = channel.rank();
  private final int[] peers = IntStream.range(0, channel.size()).filter(p -> p != rank).toArray();

  void main() throws InterruptedException {
    Engine engine = ServiceLocator.onClassPath().service(Engine.class);
    Group all = Group.open("all");
    for (int round = 0; all.allReduce(Files.exists(Path.of("end")) ? 1 : 0, Operator.MAX) == 0; ) {
      exchange(round++);
      if (rank == 0) {
        IO.println("round " + round);
      }
      Thread.sleep(50);
    }
    if (channel.probe(Channel.ANY_SOURCE, Channel.ANY_TAG, Duration.ZERO).isPresent()) {
      throw new AssertionError("a message came twice");
    }
    int[] near =
        Arrays.stream(peers)
            .filter(peer -> engine.rails(peer).stream().anyMatch(rail -> rail.name().equals("shm")))
            .toArray();
    IO.println(
        rank + " on " + engine.hostOf(rank) + " lost nothing; shm to " + Arrays.toString(near));
    all.barrier();
  }

  private void exchange(int round) throws InterruptedException {
    List<Request> sends = new ArrayList<>();
    for (int peer : peers) {
      for (int length : LENGTHS) {
        sends.add(channel.startSend(peer, 0, message(round, rank, peer, length)));
      }
    }
    for (int peer : peers) {
      for (int length : LENGTHS) {
        long[] received = new long[length];
        channel.receive(peer, 0, received);
        if (!Arrays.equals(received, message(round, peer, rank, length))) {
          throw new AssertionError("round " + round + ": rank " + peer + "'s message came wrong");
        }
      }
    }
    Request.awaitAll(sends);
  }

  private static long[] message(long round, long from, long to, int length) {
    long first = round << 40 | from << 32 | to << 24;
    return LongStream.range(first, first + length).toArray();
  }
}
