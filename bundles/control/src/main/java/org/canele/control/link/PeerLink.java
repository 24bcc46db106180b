package org.canele.control.link;

import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.canele.control.io.Sockets;
import org.canele.control.io.TimeLimit;
import org.canele.control.roster.Roster;
import org.canele.core.job.ControlLink.Listener;
import org.canele.core.job.Handshakes;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges adverts with the other ranks. Each travels on a connection of its own, which ends with
 * a one-byte receipt; adverts are rare, so a quiet job keeps no connection and no thread per peer.
 */
public final class PeerLink implements AutoCloseable {
  static final String PURPOSE = "control";

  private final Roster roster;
  private final Handshakes handshakes;
  private final TimeLimit timeLimit = new TimeLimit(Duration.ofSeconds(10));
  private final long incarnation = ThreadLocalRandom.current().nextLong();
  private final AtomicLong adverts = new AtomicLong();
  private final Set<Integer> met = ConcurrentHashMap.newKeySet();
  private final Inbox inbox = new Inbox();
  private final Outbox outbox = new Outbox(this::deliver);
  private @Nullable ServerSocketChannel server;

  /** Makes a link that does nothing until it is opened. */
  public PeerLink(Roster roster, Handshakes handshakes) {
    this.roster = roster;
    this.handshakes = handshakes;
  }

  /** Starts to listen and joins the job, unless this rank has no peers. */
  public void open() throws IOException {
    if (roster.place().size() > 1) {
      server = Sockets.listen(roster.ownAddress());
      handshakes.serve(server, PURPOSE, this::receive);
      roster.join(handshakes, this::ended);
    }
  }

  /** See {@link org.canele.core.job.ControlLink#advertise}. */
  public void advertise(int peer, Map<String, String> addresses) {
    if (peer < 0 || peer >= roster.place().size() || peer == roster.place().rank()) {
      throw new IllegalArgumentException("rank " + roster.place().rank() + " has no peer " + peer);
    }
    outbox.post(peer, new Advert(incarnation, adverts.incrementAndGet(), addresses));
  }

  /** See {@link org.canele.core.job.ControlLink#listen}. */
  public void listen(Listener listener) {
    inbox.listen(listener);
  }

  @Override
  public void close() throws IOException {
    outbox.close();
    roster.leave();
    if (server != null && server.isOpen()) {
      server.close();
      if (roster.ownAddress() instanceof UnixDomainSocketAddress file) {
        Files.deleteIfExists(file.getPath());
      }
    }
  }

  private void ended(int peer, String cause) {
    inbox.ended(peer, cause);
    outbox.abandon(peer);
  }

  private void deliver(int peer, Advert advert) throws IOException, InterruptedException {
    if (inbox.hasEnded(peer)) {
      return;
    }
    SocketAddress address = roster.locate(peer);
    // Read before dialling: a refusal proves an end only if the peer was listening earlier.
    boolean wasListening = met.contains(peer);
    try (SocketChannel channel = handshakes.dial(address, peer, PURPOSE)) {
      met.add(peer);
      timeLimit.run(channel, () -> sendAndAwaitReceipt(channel, advert));
    } catch (IOException failure) {
      if (roster.reportsEnds() || !wasListening || !isRefusal(failure, address)) {
        throw failure;
      }
      inbox.ended(peer, "refuses connections at " + address);
    }
  }

  private static byte sendAndAwaitReceipt(SocketChannel channel, Advert advert) throws IOException {
    DataOutputStream out = Sockets.output(channel);
    advert.write(out);
    out.flush();
    return Sockets.input(channel).readByte();
  }

  private static boolean isRefusal(IOException failure, SocketAddress address) {
    return failure instanceof ConnectException
        || (address instanceof UnixDomainSocketAddress file && Files.notExists(file.getPath()));
  }

  private void receive(int peer, SocketChannel channel) throws IOException {
    try (channel) {
      met.add(peer);
      inbox.advertised(peer, timeLimit.run(channel, () -> Advert.read(Sockets.input(channel))));
      channel.write(ByteBuffer.allocate(1));
    }
  }
}
