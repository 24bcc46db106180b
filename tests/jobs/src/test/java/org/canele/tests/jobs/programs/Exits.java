package org.canele.tests.jobs.programs;

import java.util.logging.LogManager;
import org.canele.CaneleException;
import org.canele.Request;
import org.canele.core.engine.ServiceLocator;
import org.canele.sendrecv.Channel;

/** Rank 0 ends in the way named. Any others wait for a long message from it, and print it. */
public final class Exits {
  private static final int LONG = 1 << 20;

  private Channel channel;

  /** A program's own choice of manager. */
  public static final class Manager extends LogManager {}

  private interface Work {
    void run() throws InterruptedException;
  }

  void main(String[] arguments) throws InterruptedException {
    String how = arguments[0];
    if (how.equals("logging")) {
      System.setProperty("java.util.logging.manager", Manager.class.getName());
      IO.println(LogManager.getLogManager().getClass().getSimpleName());
      return;
    }
    if (how.equals("first")) {
      hook(this::loseAMessage);
      System.exit(0);
    }
    channel = Channel.open("test");
    if (channel.rank() == 0) {
      end(how);
    } else if (how.equals("signal")) {
      Thread.sleep(Long.MAX_VALUE);
    } else {
      channel.probe(0, 0);
      // By then rank 0 is well into its shutdown.
      Thread.sleep(500);
      int[] message = new int[LONG];
      channel.receive(0, 0, message);
      IO.println("got " + message[LONG - 1]);
    }
  }

  private void end(String how) throws InterruptedException {
    switch (how) {
      case "thread" -> {
        startLongSend();
        Thread.startVirtualThread(
            () -> {
              Thread.currentThread().interrupt();
              System.exit(0);
            });
        channel.receive(Channel.ANY_SOURCE, 1, new int[1]);
      }
      case "hook" -> hook(this::startLongSend);
      case "signal" -> {
        startLongSend();
        hook(() -> IO.println(ProcessHandle.current().pid()));
      }
      case "fail" -> {
        hook(() -> channel.receive(1, 0, new int[1]));
        System.exit(7);
      }
      case "abort" -> hook(() -> ServiceLocator.onClassPath().abort(7));
      case "unread" -> loseAMessage();
      case "thrown" -> hook(() -> loseAMessage().await());
      case "caught" -> hook(this::hearOfALoss);
      default -> throw new IllegalArgumentException(how);
    }
  }

  private void startLongSend() {
    int[] message = new int[LONG];
    message[LONG - 1] = 42;
    channel.startSend(1, 0, message);
  }

  private Request loseAMessage() throws InterruptedException {
    Channel own = Channel.open("loss");
    Request tooShort = own.startReceive(0, 0, new int[1]);
    own.send(0, 0, new int[2]);
    return tooShort;
  }

  private void hearOfALoss() throws InterruptedException {
    try {
      loseAMessage().await();
    } catch (CaneleException failure) {
      IO.println(failure.reason());
      throw new IllegalStateException("nothing of Canele's");
    }
  }

  private static void hook(Work work) {
    Runnable hook =
        () -> {
          try {
            work.run();
          } catch (InterruptedException unexpected) {
            throw new AssertionError(unexpected);
          }
        };
    Runtime.getRuntime().addShutdownHook(new Thread(hook));
  }
}
