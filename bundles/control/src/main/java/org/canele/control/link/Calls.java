package org.canele.control.link;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.SocketAddress;
import java.net.SocketOption;
import java.net.StandardSocketOptions;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Semaphore;
import org.canele.control.io.Sockets;
import org.canele.control.io.TimeLimit;
import org.canele.core.control.ControlLink.Answerer;
import org.canele.core.job.Handshakes;
import org.canele.core.job.SecureChannel;
import org.jspecify.annotations.Nullable;

/**
 * The connections at control addresses. After the handshake, and TLS if the job has it, the caller
 * names the service that it wants.
 */
public final class Calls {
  /** The calls that a rank answers at once. Another is hung up on, and its caller tries again. */
  static final int MOST_AT_ONCE = 256;

  static final String PURPOSE = "control";

  /** A connection that is held finds out in half a minute that its network has gone. */
  private static final Map<String, Integer> KEEP_ALIVE =
      Map.of("TCP_KEEPIDLE", 10, "TCP_KEEPINTERVAL", 5, "TCP_KEEPCOUNT", 4);

  private final Handshakes handshakes;
  private final TimeLimit timeLimit = new TimeLimit(Duration.ofSeconds(10));
  private final Map<String, Answerer> services = new ConcurrentHashMap<>();
  private final Semaphore places = new Semaphore(MOST_AT_ONCE);

  /** Calls and answers in the name of the member whose handshakes these are. */
  public Calls(Handshakes handshakes) {
    this.handshakes = handshakes;
  }

  /** Returns a blocking channel to a service of {@code peer}. */
  public ByteChannel call(List<? extends SocketAddress> addresses, int peer, String service)
      throws IOException {
    SocketChannel socket = handshakes.dialAny(addresses, peer, PURPOSE);
    return timeLimit.run(
        socket,
        () -> {
          ByteChannel channel = prepare(socket, peer, true);
          DataOutputStream out = Sockets.output(channel);
          out.writeUTF(service);
          out.flush();
          return channel;
        });
  }

  void serve(String service, @Nullable Answerer answerer) {
    services.compute(service, (_, _) -> answerer);
  }

  void answer(int peer, SocketChannel socket) throws IOException {
    if (!places.tryAcquire()) {
      throw new IOException("too many calls at once");
    }
    try {
      ByteChannel channel = prepare(socket, peer, false);
      String service =
          timeLimit.run(
              socket, () -> new DataInputStream(Channels.newInputStream(channel)).readUTF());
      Answerer answerer = services.get(service);
      if (answerer == null) {
        throw new IOException("no such service");
      }
      answerer.answer(peer, channel);
    } finally {
      places.release();
    }
  }

  private ByteChannel prepare(SocketChannel socket, int peer, boolean dialled) throws IOException {
    // By name, since frameworks need not export jdk.net, and not every system has these.
    for (SocketOption<?> option : socket.supportedOptions()) {
      Integer value = KEEP_ALIVE.get(option.name());
      if (value != null) {
        set(socket, option, value);
        socket.setOption(StandardSocketOptions.SO_KEEPALIVE, true);
      }
    }
    SecureChannel secure = handshakes.encrypt(socket, peer, dialled);
    return secure == null ? socket : secure;
  }

  private static <T> void set(SocketChannel socket, SocketOption<T> option, Object value)
      throws IOException {
    socket.setOption(option, option.type().cast(value));
  }
}
