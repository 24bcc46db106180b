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
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.canele.control.io.Sockets;
import org.canele.control.io.TimeLimit;
import org.canele.control.roster.Roster;
import org.canele.core.job.ControlLink.Listener;
import org.canele.core.job.Handshakes;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges adverts with the other ranks. Each travels on a connection of its own, which ends with
 * the reader's incarnation as a receipt; adverts are rare, so a quiet job keeps no connection and
 * no thread per peer.
 *
 * <p>Where no launcher reports ends, ranks come and go by themselves. Each then says hello to all
 * as it starts, and is sent again what was last advertised to its rank.
 */
public final class PeerLink implements AutoCloseable {
  static final String PURPOSE = "control";

  /** For the advert that says that this rank has stopped. */
  private static final Duration LAST_WORDS = Duration.ofSeconds(1);

  private final Roster roster;
  private final Handshakes handshakes;
  private final Consumer<String> warnings;
  private final TimeLimit timeLimit = new TimeLimit(Duration.ofSeconds(10));
  private final long incarnation = ThreadLocalRandom.current().nextLong();
  private final AtomicLong adverts = new AtomicLong(Advert.HELLO);
  private final Inbox inbox = new Inbox();
  private final Outbox outbox = new Outbox(new Deliveries());
  private @Nullable ServerSocketChannel server;

  /** Makes a link that does nothing until it is opened. */
  public PeerLink(Roster roster, Handshakes handshakes, Consumer<String> warnings) {
    this.roster = roster;
    this.handshakes = handshakes;
    this.warnings = warnings;
  }

  /** Starts to listen and joins the job, unless this rank has no peers. */
  public void open() throws IOException {
    if (roster.place().size() == 1) {
      return;
    }
    server = Sockets.listen(roster.ownAddress());
    handshakes.serve(server, PURPOSE, this::receive);
    roster.join(handshakes, this::ended);
    for (int peer = 0; peer < roster.place().size() && !roster.reportsEnds(); peer++) {
      if (peer != roster.place().rank()) {
        outbox.post(peer, new Advert(incarnation, Advert.HELLO, Map.of()));
      }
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

  /** Tells the listener that the settings have changed. */
  public void reconfigured() {
    inbox.reconfigured();
  }

  @Override
  public void close() throws IOException {
    outbox.close(roster.reportsEnds() ? Duration.ZERO : LAST_WORDS);
    roster.leave();
    if (server != null && server.isOpen()) {
      server.close();
      if (roster.ownAddress() instanceof UnixDomainSocketAddress file) {
        Files.deleteIfExists(file.getPath());
      }
    }
  }

  private void ended(int peer, String cause) {
    inbox.endedForGood(peer, cause);
    outbox.abandon(peer);
  }

  private void receive(int peer, SocketChannel channel) throws IOException {
    try (channel) {
      Advert advert = timeLimit.run(channel, () -> Advert.read(Sockets.input(channel)));
      if (inbox.met(peer, advert.incarnation()) && !roster.reportsEnds()) {
        outbox.sendAgain(peer);
      }
      inbox.advertised(peer, advert);
      channel.write(ByteBuffer.allocate(Long.BYTES).putLong(0, incarnation));
    }
  }

  private final class Deliveries implements Outbox.Delivery {
    private final Set<Integer> reported = ConcurrentHashMap.newKeySet();

    @Override
    public void attempt(int peer, Advert advert) throws IOException, InterruptedException {
      if (inbox.hasEnded(peer)) {
        return;
      }
      SocketAddress address = roster.locate(peer);
      // Read before dialling: a refusal proves only the end of one that was listening earlier.
      OptionalLong earlier = inbox.incarnation(peer);
      try (SocketChannel channel = handshakes.dial(address, peer, PURPOSE)) {
        inbox.met(peer, timeLimit.run(channel, () -> sendAndAwaitReceipt(channel, advert)));
        reported.remove(peer);
      } catch (IOException failure) {
        if (roster.reportsEnds() || !isRefusal(failure, address)) {
          throw failure;
        }
        if (advert.number() == Advert.HELLO) {
          return;
        }
        if (earlier.isEmpty()) {
          throw new ConnectException("it has not started");
        }
        inbox.ended(peer, earlier.getAsLong(), "refuses connections at " + address);
      }
    }

    @Override
    public void keepsFailing(int peer, IOException failure) {
      if (!roster.reportsEnds() && !(failure instanceof ConnectException) && reported.add(peer)) {
        warnings.accept(
            "cannot reach rank "
                + peer
                + ": "
                + failure.getMessage()
                + ". Check canele.job.peers and canele.job.secret on both; still trying");
      }
    }

    private static long sendAndAwaitReceipt(SocketChannel channel, Advert advert)
        throws IOException {
      DataOutputStream out = Sockets.output(channel);
      advert.write(out);
      out.flush();
      return Sockets.input(channel).readLong();
    }

    private static boolean isRefusal(IOException failure, SocketAddress address) {
      return failure instanceof ConnectException
          || (address instanceof UnixDomainSocketAddress file && Files.notExists(file.getPath()));
    }
  }
}
