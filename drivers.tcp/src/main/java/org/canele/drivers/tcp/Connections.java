package org.canele.drivers.tcp;

import java.io.IOException;
import java.net.StandardSocketOptions;
import java.nio.channels.SocketChannel;
import org.canele.core.job.Handshakes;

/** The two connections of a rail. */
record Connections(Connection packets, Connection payload) {
  /** Starts TLS if the job has it, and ends the blocking mode in which the sockets were made. */
  static Connections forTraffic(
      SocketChannel packets,
      SocketChannel payload,
      Handshakes handshakes,
      int peer,
      boolean dialled)
      throws IOException {
    return new Connections(
        prepare(packets, handshakes, peer, dialled), prepare(payload, handshakes, peer, dialled));
  }

  private static Connection prepare(
      SocketChannel socket, Handshakes handshakes, int peer, boolean dialled) throws IOException {
    socket.setOption(StandardSocketOptions.TCP_NODELAY, true);
    Connection connection = new Connection(socket, handshakes.encrypt(socket, peer, dialled));
    socket.configureBlocking(false);
    return connection;
  }

  void close() {
    Quietly.close(packets.socket());
    Quietly.close(payload.socket());
  }
}
