package org.canele.drivers.verbs.rail;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * The socket over which a rail was set up. It carries nothing more, but stays open, because an idle
 * queue pair never learns that its other end has gone.
 */
record Lifeline(SocketChannel channel) {
  /** Runs {@code onEnd} when either end closes the socket. */
  void watch(Runnable onEnd) {
    Thread.ofVirtual()
        .name("canele-verbs-lifeline")
        .inheritInheritableThreadLocals(false)
        .start(
            () -> {
              try {
                channel.read(ByteBuffer.allocate(1));
              } catch (IOException ended) {
                // Which is what the thread waits for.
              }
              onEnd.run();
            });
  }

  void close() {
    try {
      channel.close();
    } catch (IOException gone) {
      // The descriptor is released all the same.
    }
  }
}
