package org.canele.control.io;

import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channel;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;

/** The same few operations on TCP and Unix-domain sockets. */
public final class Sockets {
  private static final int BACKLOG = 1024;

  private Sockets() {}

  /** Returns a channel that can be connected to {@code address}. */
  public static SocketChannel openFor(SocketAddress address) throws IOException {
    return address instanceof UnixDomainSocketAddress
        ? SocketChannel.open(StandardProtocolFamily.UNIX)
        : SocketChannel.open();
  }

  /** Returns a channel that listens at {@code address}. */
  public static ServerSocketChannel listen(SocketAddress address) throws IOException {
    ServerSocketChannel server =
        address instanceof UnixDomainSocketAddress
            ? ServerSocketChannel.open(StandardProtocolFamily.UNIX)
            : ServerSocketChannel.open();
    try {
      return server.bind(address, BACKLOG);
    } catch (IOException failure) {
      close(server);
      throw new IOException("cannot listen at " + address + ": " + failure.getMessage(), failure);
    }
  }

  /** Returns a stream that may read ahead, so a channel can have only one. */
  public static DataInputStream input(SocketChannel channel) {
    return new DataInputStream(new BufferedInputStream(Channels.newInputStream(channel), 512));
  }

  /** Returns a stream that must be flushed. */
  public static DataOutputStream output(SocketChannel channel) {
    return new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(channel), 512));
  }

  /** Closes a channel that is being given up. */
  public static void close(Channel channel) {
    try {
      channel.close();
    } catch (IOException ignored) {
      // The descriptor is released all the same.
    }
  }
}
