package org.canele.launcher.job;

import java.io.InputStream;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Consumer;
import org.canele.launcher.message.Messages;
import org.canele.launcher.message.StandardStream;

/** Merges the ranks' standard output and error into the launcher's. */
final class Output {
  // One lock for both, since they often lead to the same terminal or file.
  private final Object lock = new Object();
  private final LineSink out;
  private final LineSink err;
  private final List<Pump> pumps = new CopyOnWriteArrayList<>();
  private final Path scratch;
  private final Consumer<String> lost;

  /** {@code lost} takes a message whenever output cannot be written. */
  Output(Path scratch, Consumer<String> lost) {
    this.scratch = scratch;
    this.lost = lost;
    out = new LineSink(new StreamWriter(StandardStream.OUT, lost), lock);
    err = new LineSink(new StreamWriter(StandardStream.ERR, lost), lock);
  }

  void carry(Process rank) {
    pump(rank.getInputStream(), out);
    pump(rank.getErrorStream(), err);
  }

  /** Waits until all that ended ranks have written is out, however slowly it is being read. */
  void drain() throws InterruptedException {
    for (Pump pump : pumps) {
      pump.drain();
    }
  }

  void report(String message) {
    synchronized (lock) {
      if (err.isInMidLine()) {
        System.err.println();
      }
      Messages.print(message);
    }
  }

  private void pump(InputStream from, LineSink to) {
    Pump pump = new Pump(from, new WholeLines(to, scratch, lost));
    pumps.add(pump);
    pump.start();
  }
}
