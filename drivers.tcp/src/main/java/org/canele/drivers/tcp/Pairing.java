package org.canele.drivers.tcp;

import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.SocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.canele.core.job.Handshakes;
import org.jspecify.annotations.Nullable;

/**
 * Makes one rail of two authenticated connections. The methods block, and any thread may call them.
 *
 * <pre>
 * dialler, on each connection:      | rail id: 8 bytes | is it for payload: 1 byte |
 * acceptor, on the one for packets: | 0: 1 byte |   once it has both
 * </pre>
 */
final class Pairing {
  static final String PURPOSE = "tcp";

  private static final int TIMEOUT_MS = 10_000;

  private record Half(long railId, boolean forPayload, SocketChannel channel) {}

  /** At most one for each peer, so that broken attempts cannot pile up. */
  private final Map<Integer, Half> waiting = new HashMap<>();

  private boolean closed;

  static Connections dial(Handshakes handshakes, SocketAddress address, int peer)
      throws IOException {
    long railId = ThreadLocalRandom.current().nextLong();
    SocketChannel packets = handshakes.dial(address, peer, PURPOSE);
    SocketChannel payload = null;
    try {
      introduce(packets, railId, false);
      payload = handshakes.dial(address, peer, PURPOSE);
      introduce(payload, railId, true);
      if (timedInput(packets).read() < 0) {
        throw new EOFException("the connection to " + address + " was closed as it was set up");
      }
      Connections both = new Connections(packets, payload);
      both.prepareForTraffic();
      return both;
    } catch (IOException | RuntimeException failure) {
      Quietly.close(packets);
      if (payload != null) {
        Quietly.close(payload);
      }
      throw failure;
    }
  }

  private static void introduce(SocketChannel channel, long railId, boolean forPayload)
      throws IOException {
    ByteBuffer words = ByteBuffer.allocate(Long.BYTES + 1);
    words.putLong(railId).put((byte) (forPayload ? 1 : 0));
    channel.socket().getOutputStream().write(words.array());
  }

  /** Takes a connection that {@code peer} dialled; returns null if it is the first of its two. */
  @Nullable Connections admit(int peer, SocketChannel channel) throws IOException {
    DataInputStream input = new DataInputStream(timedInput(channel));
    Connections both = join(peer, new Half(input.readLong(), input.readBoolean(), channel));
    if (both != null) {
      try {
        both.packets().socket().getOutputStream().write(0);
        both.prepareForTraffic();
      } catch (IOException failure) {
        both.close();
        throw failure;
      }
    }
    return both;
  }

  private synchronized @Nullable Connections join(int peer, Half half) throws IOException {
    if (closed) {
      throw new IOException("the endpoint has closed");
    }
    Half other = waiting.remove(peer);
    if (other != null && other.railId == half.railId && other.forPayload != half.forPayload) {
      return half.forPayload
          ? new Connections(other.channel, half.channel)
          : new Connections(half.channel, other.channel);
    }
    if (other != null) {
      Quietly.close(other.channel);
    }
    waiting.put(peer, half);
    return null;
  }

  /** A channel's own reads take no time-out; those of its socket do, and buffer nothing. */
  private static InputStream timedInput(SocketChannel channel) throws IOException {
    channel.socket().setSoTimeout(TIMEOUT_MS);
    return channel.socket().getInputStream();
  }

  synchronized void close() {
    closed = true;
    waiting.values().forEach(half -> Quietly.close(half.channel));
    waiting.clear();
  }
}
