package org.canele.tests.swap.rank;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.canele.Request;
import org.canele.sendrecv.Channel;

/**
 * Rounds of small and large messages in both directions, all under one tag. A message that is lost,
 * doubled, reordered or changed ends the process.
 */
final class Exchange {
  private static final int[] INTS = {1, 3, 900, 1, 70_000, 2, 2, 4_000, 300_000, 1};

  private final Channel channel;
  private final int[][] out = Arrays.stream(INTS).mapToObj(int[]::new).toArray(int[][]::new);
  private final int[][] in = Arrays.stream(INTS).mapToObj(int[]::new).toArray(int[][]::new);
  private final AtomicLong rounds = new AtomicLong();
  private final Thread thread;
  private volatile boolean ending;

  Exchange(Channel channel) {
    this.channel = channel;
    thread = Thread.ofPlatform().start(this::run);
  }

  long rounds() {
    return rounds.get();
  }

  void finish() throws InterruptedException {
    ending = true;
    thread.join();
  }

  private void run() {
    try {
      while (round((int) rounds.get())) {
        rounds.incrementAndGet();
        // Leaves most of the machine to the swaps.
        Thread.sleep(10);
      }
    } catch (Throwable wrong) {
      wrong.printStackTrace();
      System.exit(3);
    }
  }

  private boolean round(int number) throws InterruptedException {
    int peer = 1 - channel.rank();
    boolean[] ours = {ending};
    boolean[] theirs = new boolean[1];
    List<Request> requests = new ArrayList<>();
    for (int i = 0; i < INTS.length; i++) {
      int first = (number * INTS.length + i) * 31;
      Arrays.setAll(out[i], at -> first + at);
      requests.add(channel.startReceive(peer, 7, in[i]));
      requests.add(channel.startSend(peer, 7, out[i]));
    }
    requests.add(channel.startReceive(peer, 7, theirs));
    requests.add(channel.startSend(peer, 7, ours));
    Request.awaitAll(requests);
    if (!Arrays.deepEquals(in, out)) {
      throw new AssertionError("round " + number + " came wrong");
    }
    return !ours[0] && !theirs[0];
  }
}
