package org.canele.control.link;

import java.io.DataOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.SocketAddress;
import java.net.UnixDomainSocketAddress;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.ServerSocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.canele.control.io.Daemons;
import org.canele.control.io.Sockets;
import org.canele.control.io.TimeLimit;
import org.canele.control.roster.Roster;
import org.canele.control.roster.Roster.Fate;
import org.canele.core.control.ControlLink.Answerer;
import org.canele.core.control.ControlLink.Listener;
import org.canele.core.job.Handshakes;
import org.jspecify.annotations.Nullable;

/**
 * Exchanges adverts with the other ranks. Each travels on a connection of its own, which ends with
 * the reader's incarnation as a receipt; adverts are rare, so a quiet job keeps no connection and
 * no thread per peer.
 *
 * <p>Where there is no launcher, ranks come and go by themselves. Each then says hello to all as it
 * starts, and is sent again what was last advertised to its rank.
 */
public final class PeerLink implements AutoCloseable {
  static final String SERVICE = "adverts";

  /** If a peer has failed, the job is being stopped, and no other rank should take the blame. */
  private static final Duration BEFORE_CONCLUDING = Duration.ofSeconds(2);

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
  private final Calls calls;
  private List<ServerSocketChannel> servers = List.of();

  /** Makes a link that does nothing until it is opened. */
  public PeerLink(Roster roster, Handshakes handshakes, Consumer<String> warnings) {
    this.roster = roster;
    this.handshakes = handshakes;
    this.warnings = warnings;
    calls = new Calls(handshakes);
  }

  /** Starts to listen and joins the job, unless this rank has no peers. */
  public void open() throws IOException {
    calls.serve(SERVICE, this::receive);
    servers = roster.listen();
    if (servers.isEmpty()) {
      return;
    }
    servers.forEach(server -> handshakes.serve(server, Calls.PURPOSE, calls::answer));
    roster.join(handshakes, this::ended);
    for (int peer = 0; peer < roster.place().size() && roster.fate() == Fate.MAY_RETURN; peer++) {
      if (peer != roster.place().rank()) {
        outbox.post(peer, new Advert(incarnation, Advert.HELLO, Map.of()));
      }
    }
  }

  /** See {@link org.canele.core.control.ControlLink#advertise}. */
  public void advertise(int peer, Map<String, String> addresses) {
    if (peer < 0 || peer >= roster.place().size() || peer == roster.place().rank()) {
      throw new IllegalArgumentException("rank " + roster.place().rank() + " has no peer " + peer);
    }
    outbox.post(peer, new Advert(incarnation, adverts.incrementAndGet(), addresses));
  }

  /** See {@link org.canele.core.control.ControlLink#listen}. */
  public void listen(Listener listener) {
    inbox.listen(listener);
  }

  /** Tells the listener that the settings have changed. */
  public void reconfigured() {
    inbox.reconfigured();
  }

  @Override
  public void close() throws IOException {
    outbox.close(roster.fate() == Fate.REPORTED ? Duration.ZERO : LAST_WORDS);
    roster.leave();
    for (ServerSocketChannel server : servers) {
      if (server.isOpen()) {
        SocketAddress address = server.getLocalAddress();
        server.close();
        if (address instanceof UnixDomainSocketAddress file) {
          Files.deleteIfExists(file.getPath());
        }
      }
    }
  }

  /** See {@link org.canele.core.control.ControlLink#call}. */
  public ByteChannel call(int peer, String service) throws IOException, InterruptedException {
    List<? extends SocketAddress> addresses = roster.locate(peer);
    try {
      return calls.call(addresses, peer, service);
    } catch (IOException failure) {
      if (addresses.getFirst() instanceof UnixDomainSocketAddress file
          && Files.notExists(file.getPath())) {
        throw new ConnectException("there is no socket " + file);
      }
      throw failure;
    }
  }

  /** See {@link org.canele.core.control.ControlLink#serve}. */
  public void serve(String service, @Nullable Answerer answerer) {
    calls.serve(service, answerer);
  }

  private void ended(int peer, String cause) {
    inbox.endedForGood(peer, cause);
    outbox.abandon(peer);
  }

  private void receive(int peer, ByteChannel channel) throws IOException {
    try (channel) {
      Advert advert = timeLimit.run(channel, () -> Advert.read(Sockets.input(channel)));
      if (inbox.met(peer, advert.incarnation()) && roster.fate() == Fate.MAY_RETURN) {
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

      // Read before dialling: a refusal proves only the end of one that was listening earlier.
      OptionalLong earlier = inbox.incarnation(peer);
      try (ByteChannel channel = call(peer, SERVICE)) {
        inbox.met(peer, timeLimit.run(channel, () -> sendAndAwaitReceipt(channel, advert)));
        reported.remove(peer);
      } catch (ConnectException refused) {
        if (roster.fate() == Fate.REPORTED) {
          throw refused;
        }
        if (roster.fate() == Fate.FOUND_OUT) {
          concludeEnd(peer);
          return;
        }
        if (advert.number() == Advert.HELLO) {
          return;
        }
        if (earlier.isEmpty()) {
          throw new ConnectException("it has not started");
        }
        inbox.ended(
            peer, earlier.getAsLong(), "refuses connections at " + roster.locate(peer).getFirst());
      }
    }

    private void concludeEnd(int peer) {
      Daemons.start(
          "conclude",
          () -> {
            LockSupport.parkNanos(BEFORE_CONCLUDING.toNanos());
            ended(peer, "has exited or died: it refuses connections");
          });
    }

    @Override
    public void keepsFailing(int peer, IOException failure) {
      if (roster.fate() == Fate.MAY_RETURN
          && !(failure instanceof ConnectException)
          && reported.add(peer)) {
        warnings.accept(
            "cannot reach rank "
                + peer
                + ": "
                + failure.getMessage()
                + ". Check canele.job.peers and canele.job.secret on both; still trying");
      }
    }

    private static long sendAndAwaitReceipt(ByteChannel channel, Advert advert) throws IOException {
      DataOutputStream out = Sockets.output(channel);
      advert.write(out);
      out.flush();
      return Sockets.input(channel).readLong();
    }
  }
}
