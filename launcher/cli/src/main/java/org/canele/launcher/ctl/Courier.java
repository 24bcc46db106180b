package org.canele.launcher.ctl;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.ConnectException;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.SocketChannel;
import java.nio.file.Files;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import org.canele.admin.wire.Order;
import org.canele.admin.wire.Reply;
import org.canele.admin.wire.Wire;
import org.canele.control.io.TimeLimit;
import org.canele.control.trust.Authenticator;
import org.canele.core.job.Handshakes;

/** Takes orders to a job's ranks. Only {@link #connect} knows that they are on this machine. */
public final class Courier {
  private static final Duration PATIENCE = Duration.ofMinutes(2);
  private static final Duration PAUSE = Duration.ofMillis(50);

  private final NamedJob job;
  private final Handshakes handshakes;
  private final TimeLimit timeLimit = new TimeLimit(PATIENCE);

  /** Reads the job's secret, which only its owner can. */
  public Courier(NamedJob job) throws IOException {
    this.job = job;
    // Listeners admit only ranks; whoever has the secret may speak as one.
    handshakes = new Authenticator(job.directory().readSecret(), 0, job.size());
  }

  /** Gives the order to all these ranks at once, and returns when each has answered or failed. */
  public SortedMap<Integer, Reply> deliver(Order order, List<Integer> ranks) {
    SortedMap<Integer, CompletableFuture<Reply>> pending = new TreeMap<>();
    for (int rank : ranks) {
      pending.put(
          rank, CompletableFuture.supplyAsync(() -> ask(rank, order), Thread::startVirtualThread));
    }
    SortedMap<Integer, Reply> replies = new TreeMap<>();
    pending.forEach((rank, reply) -> replies.put(rank, reply.join()));
    return replies;
  }

  private Reply ask(int rank, Order order) {
    try (SocketChannel channel = connect(rank)) {
      return timeLimit.run(
          channel,
          () -> {
            order.writeTo(new DataOutputStream(Channels.newOutputStream(channel)));
            return Reply.readFrom(new DataInputStream(Channels.newInputStream(channel)));
          });
    } catch (ConnectException refused) {
      return new Reply(false, "it has ended");
    } catch (EOFException hungUp) {
      return new Reply(false, "it hung up without an answer");
    } catch (IOException | InterruptedException failure) {
      return new Reply(false, job.isRunning() ? "" + failure.getMessage() : "the job has ended");
    }
  }

  private SocketChannel connect(int rank) throws IOException, InterruptedException {
    UnixDomainSocketAddress address = Wire.localAddress(job.directory().path(), rank);
    long deadlineNs = System.nanoTime() + PATIENCE.toNanos();
    while (!Files.exists(address.getPath())) {
      if (!job.isRunning() || System.nanoTime() - deadlineNs > 0) {
        throw new IOException("it has not started");
      }
      Thread.sleep(PAUSE);
    }
    try {
      return handshakes.dial(address, rank, Wire.PURPOSE);
    } catch (ConnectException refused) {
      // The file shows a moment before the rank listens.
      Thread.sleep(PAUSE.multipliedBy(4));
      return handshakes.dial(address, rank, Wire.PURPOSE);
    }
  }
}
