package org.canele.admin;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.function.IntPredicate;
import org.canele.CaneleException;
import org.canele.admin.wire.Order;
import org.canele.admin.wire.Refusal;
import org.canele.admin.wire.Reply;
import org.canele.admin.wire.Wire;
import org.canele.core.control.ControlLink;
import org.canele.core.job.Job;
import org.canele.core.memory.SharedJvm;
import org.jspecify.annotations.Nullable;

/**
 * Answers {@code canele ctl} in a launched rank. Callers must authenticate with the job's secret.
 */
public final class OrderServer {
  private final Function<Order, String> orders;
  private final ControlLink link;
  private @Nullable ServerSocketChannel server;
  private boolean closed;

  /**
   * Limits the total bytes of the jars in all running orders, since each jar is read into the heap.
   */
  private final Semaphore jarBytes =
      new Semaphore((int) Math.min(2L * Order.MAX_JAR_BYTES, SharedJvm.HEAP_SHARE / 4));

  /**
   * Starts to answer the orders that come from other machines. {@code orders} returns what it did,
   * or throws a {@link Refusal}.
   */
  public OrderServer(ControlLink link, Function<Order, String> orders) {
    this.orders = orders;
    this.link = link;
    link.serve(Wire.PURPOSE, (_, channel) -> answer(channel));
  }

  /**
   * Starts to listen on this machine. After {@link #close} it only makes the socket file, by which
   * a caller can tell a rank that has ended from one that has not started.
   */
  public synchronized void listen() {
    Job job = link.job();
    try {
      server =
          ServerSocketChannel.open(StandardProtocolFamily.UNIX)
              .bind(Wire.localAddress(job.directory(), job.rank()));
    } catch (IOException failure) {
      throw new CaneleException(
          CaneleException.Reason.SETUP, "cannot listen for 'canele ctl': " + failure, failure);
    }
    if (closed) {
      close();
    } else {
      job.handshakes().serve(server, Wire.PURPOSE, (_, channel) -> answer(channel));
    }
  }

  /** Stops listening, and leaves the socket file in place. */
  public synchronized void close() {
    closed = true;
    link.serve(Wire.PURPOSE, null);
    try {
      if (server != null) {
        server.close();
      }
    } catch (IOException ignored) {
      // The descriptor is released all the same.
    }
  }

  private void answer(ByteChannel channel) throws IOException {
    AtomicInteger held = new AtomicInteger();
    IntPredicate room = bytes -> jarBytes.tryAcquire(bytes) && held.addAndGet(bytes) >= 0;
    try (channel) {
      Reply reply = replyTo(new DataInputStream(Channels.newInputStream(channel)), room);
      reply.writeTo(new DataOutputStream(Channels.newOutputStream(channel)));
    } finally {
      jarBytes.release(held.get());
    }
  }

  private Reply replyTo(DataInputStream in, IntPredicate room) throws IOException {
    try {
      return new Reply(true, orders.apply(Order.readFrom(in, room)));
    } catch (Refusal refusal) {
      return new Reply(false, String.valueOf(refusal.getMessage()));
    } catch (RuntimeException unforeseen) {
      return new Reply(false, unforeseen.toString());
    }
  }
}
