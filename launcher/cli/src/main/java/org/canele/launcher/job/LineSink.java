package org.canele.launcher.job;

import java.io.IOException;
import java.io.OutputStream;

/** One of the launcher's streams, which ranks take turns to write whole lines to. */
final class LineSink {
  private final OutputStream stream;
  private final Object lock;
  private boolean inMidLine;

  LineSink(OutputStream stream, Object lock) {
    this.stream = stream;
    this.lock = lock;
  }

  /** Writes what is pending and then a range of bytes. */
  void write(PendingLine pending, byte[] bytes, int from, int to) throws IOException {
    synchronized (lock) {
      // A rank's last line may lack its end, which is supplied only if more follows.
      if (inMidLine) {
        stream.write('\n');
      }
      pending.moveTo(stream);
      stream.write(bytes, from, to - from);
      inMidLine = to == from || bytes[to - 1] != '\n';
    }
  }

  boolean isInMidLine() {
    synchronized (lock) {
      return inMidLine;
    }
  }
}
