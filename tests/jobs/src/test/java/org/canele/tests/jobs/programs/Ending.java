package org.canele.tests.jobs.programs;

import org.canele.CaneleException;
import org.canele.sendrecv.Channel;

/** Ranks 1 and up end in the ways named. Any others wait for two messages from each of them. */
public final class Ending {
  void main(String[] hows) throws InterruptedException {
    Channel channel = Channel.open("test");
    if (channel.rank() >= 1 && channel.rank() <= hows.length) {
      end(channel, hows[channel.rank() - 1]);
      return;
    }
    for (int i = 0; i < hows.length; i++) {
      int peer = i + 1;
      new Thread(() -> IO.println(watch(channel, peer, hows[peer - 1]))).start();
    }
  }

  private static String watch(Channel channel, int peer, String how) {
    String seen = how;
    try {
      int[] value = new int[1 << 20];
      if (how.equals("unfinished")) {
        // By then the peer's main has returned.
        channel.probe(peer, 0);
        Thread.sleep(1000);
      }
      channel.receive(peer, 0, value);
      seen += " got " + value[0];
      channel.receive(peer, 0, value);
      return seen;
    } catch (CaneleException failure) {
      return seen + " " + failure.reason() + ": " + failure.getMessage();
    } catch (InterruptedException unexpected) {
      throw new AssertionError(unexpected);
    }
  }

  private static void end(Channel channel, String how) throws InterruptedException {
    switch (how) {
      case "silent" -> {}
      case "return" -> channel.send(0, 0, new int[] {42});
      case "exit" -> {
        channel.send(0, 0, new int[] {42});
        System.exit(0);
      }
      case "unfinished" -> {
        int[] large = new int[1 << 20];
        large[0] = 42;
        channel.startSend(0, 0, large);
      }
      case "thread" -> {
        Thread main = Thread.currentThread();
        new Thread(() -> sendAfter(main, channel)).start();
      }
      case "abort" -> {
        channel.synchronous().send(0, 0, new int[] {42});
        System.err.print("last words");
        System.exit(7);
      }
      default -> {
        new Thread(() -> sendAfter(Thread.currentThread(), channel)).start();
        throw new IllegalStateException("thrown on purpose");
      }
    }
  }

  private static void sendAfter(Thread other, Channel channel) {
    try {
      other.join();
      Thread.sleep(300);
      channel.send(0, 0, new int[] {42});
    } catch (InterruptedException unexpected) {
      throw new AssertionError(unexpected);
    }
  }
}
