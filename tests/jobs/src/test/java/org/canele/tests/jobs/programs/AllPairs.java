package org.canele.tests.jobs.programs;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.canele.Request;
import org.canele.core.engine.Engine;
import org.canele.core.engine.ServiceLocator;
import org.canele.sendrecv.Channel;

/** Each rank sends each other enough to touch all of a rail's memory, and prints its best rails. */
public final class AllPairs {
  void main() throws InterruptedException {
    Engine engine = ServiceLocator.onClassPath().service(Engine.class);
    Channel channel = Channel.open("test");
    int size = channel.size();
    int[] sent = IntStream.range(0, 1 << 20).toArray();
    for (int step = 1; step < size; step++) {
      int to = (channel.rank() + step) % size;
      int[] received = new int[sent.length];
      Request receive = channel.startReceive((channel.rank() - step + size) % size, 0, received);
      channel.send(to, 0, sent);
      receive.await();
      if (!Arrays.equals(sent, received)) {
        throw new AssertionError("a message came wrong");
      }
      IO.println(engine.rails(to).getFirst().name());
    }
    // No rank may end, and take its rails along, before all have looked.
    for (int step = 1; step < size; step++) {
      channel.send((channel.rank() + step) % size, 1, new byte[0]);
    }
    for (int step = 1; step < size; step++) {
      channel.receive(Channel.ANY_SOURCE, 1, new byte[0]);
    }
  }
}
