package org.canele.drivers.tcp;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;

/** The two connections of a rail. */
record Connections(SocketChannel packets, SocketChannel payload) {
  /** Ends the blocking mode in which the connections were made. */
  void prepareForTraffic() throws IOException {
    prepare(packets);
    prepare(payload);
  }

  private static void prepare(SocketChannel channel) throws IOException {
    channel.setOption(StandardSocketOptions.TCP_NODELAY, true);
    channel.configureBlocking(false);
  }

  void close() {
    Quietly.close(packets);
    Quietly.close(payload);
  }
}
