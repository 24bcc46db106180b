package org.canele.control.trust;

import java.io.IOException;
import java.net.SocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import org.canele.control.io.Daemons;
import org.canele.control.io.Sockets;
import org.canele.control.io.TimeLimit;
import org.canele.core.job.Handshakes;

/** Dials and accepts in the name of one member of a job. Any thread may call any method. */
public final class Authenticator implements Handshakes {
  /** The launcher's identity. It may be dialled, but no one is admitted under it. */
  public static final int LAUNCHER = -1;

  private final Handshake handshake;
  private final int size;
  private final TimeLimit timeLimit;

  /** Speaks as {@code identity}, a rank or {@link #LAUNCHER}, in a job of {@code size} ranks. */
  public Authenticator(byte[] secret, int identity, int size) {
    this(new Handshake(secret, Handshake.VERSION, identity), size, Duration.ofSeconds(10));
  }

  Authenticator(Handshake handshake, int size, Duration patience) {
    this.handshake = handshake;
    this.size = size;
    this.timeLimit = new TimeLimit(patience);
  }

  @Override
  public SocketChannel dial(SocketAddress address, int peer, String purpose) throws IOException {
    SocketChannel channel = Sockets.openFor(address);
    return timeLimit.run(
        channel,
        () -> {
          channel.connect(address);
          handshake.dial(channel, peer, purpose);
          return channel;
        });
  }

  @Override
  public void serve(ServerSocketChannel server, String purpose, Admission admission) {
    Acceptor.Check check =
        channel -> timeLimit.run(channel, () -> handshake.accept(channel, size, purpose));
    Daemons.start("accept-" + purpose, new Acceptor(server, check, admission));
  }
}
