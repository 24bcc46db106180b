package org.canele.tests.cluster.programs;

import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.LogManager;
import org.canele.sendrecv.Channel;

/**
 * Ranks print their process ids, and never talk. Once there is a file {@code go}, rank 1 ends in
 * the way named. The others wait for a file {@code end}.
 */
public final class Fate {
  /** Stands for a bridge that takes the JDK's logging elsewhere. */
  public static final class Bridge extends System.LoggerFinder {
    @Override
    public System.Logger getLogger(String name, Module module) {
      return (System.Logger)
          Proxy.newProxyInstance(
              Bridge.class.getClassLoader(),
              new Class<?>[] {System.Logger.class},
              (_, method, _) -> method.getName().equals("isLoggable") ? false : null);
    }
  }

  private static void waitForRankZero(Channel channel) {
    try {
      channel.receive(0, 0, new int[1]);
    } catch (InterruptedException unexpected) {
      throw new AssertionError(unexpected);
    }
  }

  void main(String[] arguments) throws InterruptedException {
    Channel channel = Channel.open("test");
    int rank = channel.rank();
    if (arguments[0].equals("hook") && rank == 1) {
      Runtime.getRuntime().addShutdownHook(new Thread(() -> waitForRankZero(channel)));
    }
    if (arguments[0].equals("reset")) {
      LogManager.getLogManager().reset();
      Thread.sleep(1000);
    }
    IO.println(rank + " " + ProcessHandle.current().pid());
    while (!Files.exists(Path.of(rank == 1 ? "go" : "end"))) {
      Thread.sleep(20);
    }
    int status = Integer.parseInt(arguments[1]);
    if (rank == 1 && (status != 0 || arguments[0].equals("throw"))) {
      System.err.println("last words");
      switch (arguments[0]) {
        case "exit", "reset", "hook" -> System.exit(status);
        case "halt" -> Runtime.getRuntime().halt(status);
        default -> throw new IllegalStateException("thrown on purpose");
      }
    }
  }
}
