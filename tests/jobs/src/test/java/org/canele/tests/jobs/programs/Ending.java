package org.canele.tests.jobs.programs;

import org.canele.CaneleException;
import org.canele.sendrecv.Channel;

/** Rank 1 ends in the way named, while the others wait for two messages from it. */
public final class Ending {
  void main(String[] args) throws InterruptedException {
    Channel channel = Channel.open("test");
    if (channel.rank() == 1) {
      end(channel, args[0]);
      return;
    }
    try {
      int[] value = new int[1 << 20];
      // By then rank 1's main has returned.
      Thread.sleep(args[0].equals("unfinished") ? 1000 : 0);
      channel.receive(1, 0, value);
      IO.println("got " + value[0]);
      channel.receive(1, 0, value);
    } catch (CaneleException failure) {
      IO.println(failure.reason() + ": " + failure.getMessage());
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
