package org.canele.launcher.job;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import org.canele.launcher.message.Messages;

/** Copies one stream of one rank to a sink, byte for byte, in whole lines. */
final class LinePump {
  private final InputStream source;
  private final LineSink sink;
  private final PendingLine pending;
  private final Thread thread =
      Thread.ofPlatform().name("canele-output").daemon().unstarted(this::pump);
  private long chunks;

  LinePump(InputStream source, LineSink sink, Path scratch) {
    this.source = source;
    this.sink = sink;
    this.pending = new PendingLine(scratch);
  }

  void start() {
    thread.start();
  }

  /**
   * Waits for the end of the stream, or for {@code silence}: a process that the rank left running
   * may hold the pipe open for ever.
   */
  void drain(Duration silence) throws InterruptedException {
    long seen;
    do {
      seen = chunks();
    } while (!thread.join(silence) && chunks() != seen);
    finishLine();
  }

  /** Waits while a chunk is being written, so a slow reader is not mistaken for silence. */
  private synchronized long chunks() {
    return chunks;
  }

  private void pump() {
    byte[] bytes = new byte[16 * 1024];
    try (source) {
      for (int length = source.read(bytes); length >= 0; length = source.read(bytes)) {
        forward(bytes, length);
      }
      finishLine();
    } catch (UncheckedIOException cannotHold) {
      Messages.print("output is lost: cannot store a long line: " + cannotHold.getMessage());
    } catch (IOException noReader) {
      // The pipe is now closed, so the rank sees what it would have seen with no launcher.
    }
  }

  private synchronized void forward(byte[] bytes, int length) throws IOException {
    chunks++;
    int whole = length;
    while (whole > 0 && bytes[whole - 1] != '\n') {
      whole--;
    }
    if (whole > 0) {
      sink.write(pending, bytes, whole);
    }
    try {
      pending.append(bytes, whole, length);
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
  }

  private synchronized void finishLine() {
    try {
      if (!pending.isEmpty()) {
        sink.write(pending, new byte[0], 0);
      }
    } catch (IOException noReader) {
      // There is no one left to tell.
    }
  }
}
