package org.canele.tests.cluster.programs;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.logging.LogManager;
import org.canele.sendrecv.Channel;

/**
 * Ranks print their process ids, and never talk. Once there is a file {@code go}, rank 1 ends in
 * the way named. The others wait for a file {@code end}.
 */
public final class Fate {
  void main(String[] arguments) throws InterruptedException {
    int rank = Channel.open("test").rank();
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
        case "exit", "reset" -> System.exit(status);
        case "halt" -> Runtime.getRuntime().halt(status);
        default -> throw new IllegalStateException("thrown on purpose");
      }
    }
  }
}
