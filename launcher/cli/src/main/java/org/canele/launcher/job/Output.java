package org.canele.launcher.job;

import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.InputStream;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.canele.launcher.message.Messages;

/** Merges the ranks' standard output and error into the launcher's. */
final class Output {
  private static final Duration PATIENCE = Duration.ofSeconds(1);

  // One lock for both, since they often lead to the same terminal or file.
  private final Object lock = new Object();
  private final LineSink out = new LineSink(new FileOutputStream(FileDescriptor.out), lock);
  private final LineSink err = new LineSink(new FileOutputStream(FileDescriptor.err), lock);
  private final List<LinePump> pumps = new CopyOnWriteArrayList<>();
  private final Path scratch;

  Output(Path scratch) {
    this.scratch = scratch;
  }

  void carry(Process rank) {
    pump(rank.getInputStream(), out);
    pump(rank.getErrorStream(), err);
  }

  /** Waits until all that ended ranks have written is out, however slowly it is being read. */
  void drain() throws InterruptedException {
    for (LinePump pump : pumps) {
      pump.drain(PATIENCE);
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
    LinePump pump = new LinePump(from, to, scratch);
    pumps.add(pump);
    pump.start();
  }
}
