package org.canele.benchmarks.kernel;

import org.canele.Request;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.TwoSided;
import org.canele.benchmarks.work.Workload;
import org.canele.sendrecv.Channel;

/** See {@link TwoSided#SHUFFLE}. */
final class Shuffle extends Kernel {
  private final int[] postingOrder;

  Shuffle(Channel channel, Memory memory, Workload workload) {
    super(channel, memory, workload);
    postingOrder = scrambled(workload.messages());
  }

  /** Spells out its generator, so that the C twin can make the same permutation. */
  private static int[] scrambled(int count) {
    var order = new int[count];
    int random = 1;
    for (int i = 0; i < count; i++) {
      random = random * 1664525 + 1013904223;
      int j = (random >>> 8) % (i + 1);
      order[i] = order[j];
      order[j] = i;
    }
    return order;
  }

  @Override
  void iterate(int iterations) throws InterruptedException {
    for (int i = 0; i < iterations; i++) {
      if (leads) {
        awaitSignal();
        Request.awaitAll(startSends());
        awaitSignal();
      } else {
        Request[] requests = startReceives();
        signalPeer();
        Request.awaitAll(requests);
        signalPeer();
      }
    }
  }

  private Request[] startSends() {
    var requests = new Request[postingOrder.length];
    for (int i = 0; i < requests.length; i++) {
      requests[i] = out.startSend(i, DATA_TAG + i);
    }
    return requests;
  }

  private Request[] startReceives() {
    var requests = new Request[postingOrder.length];
    for (int i = 0; i < requests.length; i++) {
      int message = postingOrder[i];
      requests[i] = in.startReceive(message, DATA_TAG + message);
    }
    return requests;
  }
}
