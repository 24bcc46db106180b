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

  /** Writes what is pending and then {@code length} bytes. */
  void write(PendingLine pending, byte[] bytes, int length) throws IOException {
    synchronized (lock) {
      // A rank's last line may lack its end, which is supplied only if more follows.
      if (inMidLine) {
        stream.write('\n');
      }
      pending.moveTo(stream);
      stream.write(bytes, 0, length);
      inMidLine = length == 0 || bytes[length - 1] != '\n';
    }
  }

  boolean isInMidLine() {
    synchronized (lock) {
      return inMidLine;
    }
  }
}
