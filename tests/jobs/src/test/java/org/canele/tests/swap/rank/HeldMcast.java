package org.canele.tests.swap.rank;

import static org.canele.tests.swap.rank.Held.check;

import java.util.Arrays;
import java.util.stream.IntStream;
import org.canele.Data;
import org.canele.Request;
import org.canele.mcast.Multicast;
import org.canele.sendrecv.Channel;

/** A large multicast that has not been received, and a second whose request waits for that. */
final class HeldMcast implements Held {
  private final Channel channel = Channel.open("held mcast");
  private final Multicast multicast = Multicast.on("held mcast");
  private final int peer = 1 - channel.rank();
  private final int[] recipients = {peer};
  private final int[] large = IntStream.range(0, 200_000).toArray();
  private Request pending;

  @Override
  public void begin(int rank) throws InterruptedException {
    multicast.send(recipients, 1, large);
    pending = multicast.startSend(recipients, 2, Data.of(large));
  }

  @Override
  public void finish(int rank) throws InterruptedException {
    Request later = multicast.startSend(recipients, 3, Data.of(large));
    for (long tag = 1; tag <= 3; tag++) {
      int[] received = new int[large.length];
      check(channel.receive(peer, Channel.ANY_TAG, received).tag() == tag, "they are in order");
      check(Arrays.equals(received, large), "the multicast is whole");
    }
    Request.awaitAll(pending, later);
    channel.close();
  }
}
