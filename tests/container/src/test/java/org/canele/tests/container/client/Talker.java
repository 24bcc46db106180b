package org.canele.tests.container.client;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.LongSupplier;
import org.canele.Request;
import org.canele.Status;
import org.canele.sendrecv.Channel;
import org.canele.sendrecv.SendRecv;
import org.osgi.service.log.Logger;

/**
 * A component that streams numbered messages to the other rank until it is deactivated, and checks
 * the other's stream. As a service it counts what it has received.
 */
public final class Talker implements LongSupplier {
  private static final int[] SIZES = {8, 0, 3_000, 40_000, 1, 700_001, 64};
  private static final int WINDOW = 8;
  private static final long END = -1;

  private final Logger log;
  private final Channel channel;
  private final int peer;
  private final AtomicLong received = new AtomicLong();
  private final FutureTask<Long> sender;
  private final FutureTask<Long> receiver;
  private volatile boolean stopping;

  public Talker(SendRecv sendRecv, Logger log) {
    this.log = log;
    channel = sendRecv.open("stream");
    peer = 1 - channel.rank();
    sender = start(this::send);
    receiver = start(this::receive);
    log.info("talker activated");
  }

  /** The last message is sent from here, so it shows what still works during a deactivation. */
  void deactivate() throws Exception {
    stopping = true;
    log.info("talker deactivated, having sent {}.", sender.get());
    receiver.get();
  }

  @Override
  public long getAsLong() {
    if (receiver.state() == FutureTask.State.FAILED) {
      throw new IllegalStateException(receiver.exceptionNow());
    }
    return received.get();
  }

  private static FutureTask<Long> start(Callable<Long> work) {
    FutureTask<Long> task = new FutureTask<>(work);
    Thread.ofPlatform().daemon().start(task);
    return task;
  }

  private static byte[] message(long number) {
    byte[] bytes = new byte[SIZES[(int) (number % SIZES.length)]];
    for (int i = 0; i < bytes.length; i += 61) {
      bytes[i] = (byte) (number + i / 61);
    }
    return bytes;
  }

  private long send() throws InterruptedException {
    Queue<Request> window = new ArrayDeque<>();
    long number = 0;
    for (; !stopping; number++) {
      window.add(channel.startSend(peer, number, message(number)));
      if (window.size() > WINDOW) {
        window.remove().await();
      }
    }
    Request.awaitAll(window);
    channel.send(peer, END, new long[] {number});
    return number;
  }

  private long receive() throws InterruptedException {
    byte[] bytes = new byte[1 << 20];
    while (true) {
      Status status = channel.receive(peer, Channel.ANY_TAG, bytes);
      long number = received.get();
      if (status.tag() == END) {
        stopping = true;
        log.info("the stream ended after {}.", number);
        return number;
      }
      byte[] expected = message(number);
      if (status.tag() != number
          || !Arrays.equals(bytes, 0, (int) status.size(), expected, 0, expected.length)) {
        throw new IllegalStateException("message " + number + " came as " + status);
      }
      received.incrementAndGet();
    }
  }
}
