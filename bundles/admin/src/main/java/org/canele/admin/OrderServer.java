package org.canele.admin;

import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.net.StandardProtocolFamily;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import org.canele.CaneleException;
import org.canele.admin.wire.Order;
import org.canele.admin.wire.Refusal;
import org.canele.admin.wire.Reply;
import org.canele.admin.wire.Wire;
import org.canele.core.job.ControlLink;
import org.canele.core.job.Job;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** Answers {@code canele ctl}, in a job that has a name, for those who prove its secret. */
@Component(service = OrderServer.class, immediate = true)
public final class OrderServer {
  private final Administration administration;
  private final @Nullable ServerSocketChannel server;

  /** Starts to listen. */
  @Activate
  public OrderServer(@Reference ControlLink link, @Reference Administration administration) {
    this.administration = administration;
    Job job = link.job();
    server = job.settings().text("canele.job.name").isPresent() ? listen(job) : null;
    if (server != null) {
      job.handshakes().serve(server, Wire.PURPOSE, (_, channel) -> answer(channel));
    }
  }

  /** The socket's file stays: it tells a rank that has ended from one that has yet to start. */
  @Deactivate
  void close() throws IOException {
    if (server != null) {
      server.close();
    }
  }

  private static ServerSocketChannel listen(Job job) {
    try {
      return ServerSocketChannel.open(StandardProtocolFamily.UNIX)
          .bind(Wire.localAddress(job.directory(), job.rank()));
    } catch (IOException failure) {
      throw new CaneleException(
          CaneleException.Reason.SETUP, "cannot listen for 'canele ctl': " + failure, failure);
    }
  }

  private void answer(SocketChannel channel) throws IOException {
    try (channel) {
      Order order = Order.readFrom(new DataInputStream(Channels.newInputStream(channel)));
      replyTo(order).writeTo(new DataOutputStream(Channels.newOutputStream(channel)));
    }
  }

  private Reply replyTo(Order order) {
    try {
      return new Reply(true, administration.carryOut(order));
    } catch (Refusal refusal) {
      return new Reply(false, String.valueOf(refusal.getMessage()));
    } catch (RuntimeException asWhenTheRankIsEnding) {
      return new Reply(false, asWhenTheRankIsEnding.toString());
    }
  }
}
