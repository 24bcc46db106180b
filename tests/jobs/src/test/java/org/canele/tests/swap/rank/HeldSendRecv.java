package org.canele.tests.swap.rank;

import static org.canele.tests.swap.rank.Held.check;

import java.util.Arrays;
import java.util.concurrent.FutureTask;
import java.util.stream.IntStream;
import org.canele.Request;
import org.canele.Status;
import org.canele.sendrecv.Channel;
import org.canele.sendrecv.Message;
import org.canele.sendrecv.Sender;

/** A posted receive, an unmatched large send, a claimed message, a view and a blocked thread. */
final class HeldSendRecv implements Held {
  private final Channel channel = Channel.open("held");
  private final Sender view = channel.synchronous();
  private final int peer = 1 - channel.rank();
  private final int[] large = IntStream.range(0, 200_000).toArray();
  private final int[] posted = new int[1];
  private final FutureTask<Status> blocked =
      new FutureTask<>(() -> channel.receive(peer, 4, new byte[4]));
  private Request receive;
  private Request send;
  private Message claimed;

  @Override
  public void begin(int rank) throws InterruptedException {
    Thread.ofPlatform().start(blocked);
    receive = channel.startReceive(peer, 1, posted);
    send = channel.startSend(peer, 2, large);
    channel.send(peer, 3, new int[] {33});
    claimed = channel.claim(peer, 3);
  }

  @Override
  public void finish(int rank) throws Exception {
    view.send(peer, 1, new int[] {11});
    channel.send(peer, 4, new byte[4]);
    int[] received = new int[large.length];
    channel.receive(peer, 2, received);
    check(Arrays.equals(received, large), "the large message is whole");
    claimed.receive(received);
    Request.awaitAll(receive, send);
    check(received[0] == 33 && posted[0] == 11, "the claimed and the posted message came");
    check(blocked.get().size() == 4, "the call that was inside the old provider returned");
    channel.close();
  }
}
