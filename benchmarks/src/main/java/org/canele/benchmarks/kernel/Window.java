package org.canele.benchmarks.kernel;

import org.canele.Request;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.TwoSided;
import org.canele.benchmarks.work.Workload;
import org.canele.sendrecv.Channel;

/** See {@link TwoSided#WINDOW}. */
final class Window extends Kernel {
  private final int messages;

  Window(Channel channel, Memory memory, Workload workload) {
    super(channel, memory, workload);
    messages = workload.messages();
  }

  @Override
  void iterate(int iterations) throws InterruptedException {
    for (int i = 0; i < iterations; i++) {
      if (leads) {
        sendAll();
      } else {
        receiveAll();
      }
    }
  }

  private void sendAll() throws InterruptedException {
    var requests = new Request[messages];
    for (int i = 0; i < messages; i++) {
      requests[i] = out.startSend(i, DATA_TAG);
    }
    Request.awaitAll(requests);
    awaitSignal();
  }

  private void receiveAll() throws InterruptedException {
    var requests = new Request[messages];
    for (int i = 0; i < messages; i++) {
      requests[i] = in.startReceive(i, DATA_TAG);
    }
    Request.awaitAll(requests);
    signalPeer();
  }
}
