package org.canele.tests.swap.rank;

import static org.canele.tests.swap.rank.Held.check;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.canele.Data;
import org.canele.Request;
import org.canele.mcast.Multicast;
import org.canele.sendrecv.Channel;

/** Large multicasts that rank 0 has started, and that rank 1 has not received. */
final class HeldMcast implements Held {
  private final Channel channel = Channel.open("held mcast");
  private final Multicast multicast = Multicast.on("held mcast");
  private final int[] large = IntStream.range(0, 200_000).toArray();
  private final List<Request> pending = new ArrayList<>();

  private void start(long tag) {
    pending.add(multicast.startSend(new int[] {1}, tag, Data.of(large)));
  }

  @Override
  public void begin(int rank) {
    if (rank == 0) {
      start(1);
      start(2);
    }
  }

  @Override
  public void finish(int rank) throws InterruptedException {
    if (rank == 0) {
      start(3);
      Request.awaitAll(pending);
    } else {
      for (long tag = 1; tag <= 3; tag++) {
        int[] received = new int[large.length];
        check(channel.receive(0, Channel.ANY_TAG, received).tag() == tag, "they are in order");
        check(Arrays.equals(received, large), "the multicast is whole");
      }
    }
    channel.close();
  }
}
