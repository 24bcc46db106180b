package org.canele.core.job;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.osgi.annotation.versioning.ProviderType;

/**
 * Makes TCP and Unix-domain connections on which both ends have proved the job's secret, and agreed
 * on the protocol's version, each other's identity and the connection's purpose. The channels are
 * in blocking mode, with nothing read past the handshake.
 */
@ProviderType
public interface Handshakes {
  /**
   * Connects to {@code peer}, blocking for a bounded time. An interrupt ends the attempt.
   *
   * @throws IOException if the address is dead, silent, or answers as anyone else
   */
  SocketChannel dial(SocketAddress address, int peer, String purpose) throws IOException;

  /** Accepts in the background until {@code server} is closed. Strangers are turned away. */
  void serve(ServerSocketChannel server, String purpose, Admission admission);

  /** Takes over the connections that passed. */
  @FunctionalInterface
  interface Admission {
    /** Called on a thread of the connection's own. If it throws, the channel is closed. */
    void admit(int peer, SocketChannel channel) throws IOException;
  }
}
