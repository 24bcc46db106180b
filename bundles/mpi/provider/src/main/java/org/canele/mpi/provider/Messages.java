package org.canele.mpi.provider;

import static org.canele.mpi.group.Special.ANY_TAG;
import static org.canele.mpi.group.Special.PROC_NULL;

import java.lang.foreign.Arena;
import java.nio.ByteBuffer;
import org.canele.CaneleException;
import org.canele.Data;
import org.canele.Status;
import org.canele.core.engine.TagSpace;
import org.canele.core.engine.TagSpace.Glimpse;
import org.canele.core.memory.Memory;
import org.canele.mpi.Communicator;
import org.canele.mpi.buffered.SendBuffer;
import org.canele.mpi.error.ErrorClass;
import org.canele.mpi.request.Matched;
import org.canele.mpi.request.MpiRequest;
import org.canele.mpi.request.MpiRequest.Kind;
import org.canele.mpi.request.Retries;
import org.canele.mpi.request.Statuses;
import org.canele.mpi.spi.PointToPoint;
import org.canele.mpi.spi.SendMode;
import org.canele.mpi.type.Access;
import org.canele.mpi.type.Scratch;
import org.canele.mpi.type.TypeMap;
import org.canele.mpi.type.Typed;
import org.jspecify.annotations.Nullable;

/** Point to point, straight on the communicator's channel. */
final class Messages implements PointToPoint {
  @Override
  public void send(
      Communicator communicator,
      SendMode mode,
      @Nullable Object memory,
      long count,
      @Nullable TypeMap type,
      int dest,
      int tag) {
    long bytes = Typed.bytes(count, type, "");
    int peer = Envelopes.destination(communicator, dest, tag);
    if (peer == PROC_NULL) {
      return;
    }
    Object sent = Typed.select(memory, count, type, bytes, Access.READ);
    if (mode == SendMode.BUFFERED) {
      BufferedSends.INSTANCE.send(
          buffer(communicator), communicator.channel(), peer, tag, sent, bytes);
    } else {
      send(communicator.channel(), peer, tag, sent, bytes, mode == SendMode.SYNCHRONOUS);
    }
  }

  private static void send(
      TagSpace channel, int peer, long tag, Object sent, long bytes, boolean synchronous) {
    try {
      channel.send(peer, tag, sent, 0, bytes, 0, synchronous);
    } catch (InterruptedException withdrawn) {
      Retries.afterInterrupt(
          () -> {
            channel.send(peer, tag, sent, 0, bytes, 0, synchronous);
            return true;
          });
    }
  }

  private static SendBuffer buffer(Communicator communicator) {
    SendBuffer buffer = communicator.session().buffer();
    if (buffer == null) {
      throw ErrorClass.BUFFER.error("a buffered send needs an attached buffer, and there is none");
    }
    return buffer;
  }

  @Override
  public MpiRequest startSend(
      Communicator communicator,
      SendMode mode,
      @Nullable Object memory,
      long count,
      @Nullable TypeMap type,
      int dest,
      int tag) {
    if (mode == SendMode.BUFFERED || dest == PROC_NULL) {
      send(communicator, mode, memory, count, type, dest, tag);
      return new MpiRequest(communicator, Kind.SEND, null);
    }
    long bytes = Typed.bytes(count, type, "");
    int peer = Envelopes.destination(communicator, dest, tag);
    Object sent = Typed.select(memory, count, type, bytes, Access.READ_LATER);
    try {
      return new MpiRequest(
          communicator,
          Kind.SEND,
          communicator
              .channel()
              .startSend(peer, tag, sent, 0, bytes, 0, mode == SendMode.SYNCHRONOUS));
    } catch (IllegalArgumentException confined) {
      throw ErrorClass.BUFFER.error("buf: " + confined.getMessage());
    }
  }

  @Override
  public Status receive(
      Communicator communicator,
      @Nullable Object memory,
      long count,
      @Nullable TypeMap type,
      int source,
      int tag) {
    long bytes = Typed.bytes(count, type, "");
    int peer = Envelopes.source(communicator, source, tag);
    if (peer == PROC_NULL) {
      return Statuses.NO_PROCESS;
    }
    return receive(
        communicator, peer, tag, Typed.select(memory, count, type, bytes, Access.WRITE), bytes);
  }

  private static Status receive(
      Communicator communicator, int peer, int tag, Object room, long bytes) {
    TagSpace channel = communicator.channel();
    long pattern = Envelopes.pattern(tag);
    Status status;
    try {
      status = channel.receive(peer, pattern, tag == ANY_TAG, room, 0, bytes, 0);
    } catch (InterruptedException withdrawn) {
      status =
          Retries.afterInterrupt(
              () -> channel.receive(peer, pattern, tag == ANY_TAG, room, 0, bytes, 0));
    }
    return Statuses.among(communicator.peers(), status);
  }

  @Override
  public MpiRequest startReceive(
      Communicator communicator,
      @Nullable Object memory,
      long count,
      @Nullable TypeMap type,
      int source,
      int tag) {
    long bytes = Typed.bytes(count, type, "");
    int peer = Envelopes.source(communicator, source, tag);
    if (peer == PROC_NULL) {
      return new MpiRequest(communicator, Kind.RECEIVE, null);
    }
    return post(
        communicator,
        peer,
        tag,
        Typed.select(memory, count, type, bytes, Access.WRITE_LATER),
        bytes);
  }

  private static MpiRequest post(
      Communicator communicator, int peer, int tag, Object room, long bytes) {
    try {
      return new MpiRequest(
          communicator,
          Kind.RECEIVE,
          communicator
              .channel()
              .startReceive(peer, Envelopes.pattern(tag), tag == ANY_TAG, room, 0, bytes, 0));
    } catch (IllegalArgumentException confined) {
      throw ErrorClass.BUFFER.error("buf: " + confined.getMessage());
    }
  }

  @Override
  public void checkSend(Communicator communicator, Typed sent, int dest, int tag) {
    unlessNull(Envelopes.destination(communicator, dest, tag), sent, Access.READ_LATER);
  }

  @Override
  public void checkReceive(Communicator communicator, Typed received, int source, int tag) {
    unlessNull(Envelopes.source(communicator, source, tag), received, Access.WRITE_LATER);
  }

  /** At the edge of a grid, programs pass PROC_NULL with memory that has no room for the count. */
  private static @Nullable Data unlessNull(int peer, Typed items, Access access) {
    items.bytes();
    return peer == PROC_NULL ? null : items.data(access);
  }

  @Override
  public Status exchange(
      Communicator communicator,
      Typed sent,
      int dest,
      int sendTag,
      Typed received,
      int source,
      int receiveTag) {
    int to = Envelopes.destination(communicator, dest, sendTag);
    int from = Envelopes.source(communicator, source, receiveTag);
    Data out = unlessNull(to, sent, Access.READ);
    Data in = unlessNull(from, received, Access.WRITE);
    if (out != null && in != null) {
      // Once the message has left, the receive may block.
      if (communicator.channel().trySend(to, sendTag, Memory.unwrap(out), 0, out.size())) {
        return receive(communicator, from, receiveTag, Memory.unwrap(in), in.size());
      }
      if (sent.sharesMemoryWith(received)) {
        try (Arena arena = Arena.ofConfined()) {
          Data copy = Scratch.copyOf(out, arena);
          return exchange(communicator, copy, to, sendTag, in, from, receiveTag);
        }
      }
    }
    return exchange(communicator, out, to, sendTag, in, from, receiveTag);
  }

  private static Status exchange(
      Communicator communicator,
      @Nullable Data out,
      int to,
      int sendTag,
      @Nullable Data in,
      int from,
      int receiveTag) {
    MpiRequest receive =
        in == null
            ? new MpiRequest(communicator, Kind.RECEIVE, null)
            : post(communicator, from, receiveTag, in, in.size());
    try {
      if (out != null) {
        send(communicator.channel(), to, sendTag, out, out.size(), false);
      }
    } catch (CaneleException failure) {
      // The call must not return while the receive may write.
      receive.cancel();
      receive.join();
      throw failure;
    }
    return receive.await();
  }

  @Override
  public @Nullable Status probe(Communicator communicator, int source, int tag, boolean wait) {
    Glimpse seen = peek(communicator, source, tag, wait);
    return seen == null ? null : seen.status();
  }

  @Override
  public @Nullable Glimpse peek(Communicator communicator, int source, int tag, boolean wait) {
    int peer = Envelopes.source(communicator, source, tag);
    if (peer == PROC_NULL) {
      return new Glimpse(Statuses.NO_PROCESS, ByteBuffer.allocate(0));
    }
    Glimpse seen =
        Retries.<@Nullable Glimpse>uninterrupted(
            () ->
                communicator
                    .channel()
                    .peek(peer, Envelopes.pattern(tag), tag == ANY_TAG, wait ? Long.MAX_VALUE : 0));
    return seen == null
        ? null
        : new Glimpse(Statuses.among(communicator.peers(), seen.status()), seen.header());
  }

  @Override
  public @Nullable Matched match(Communicator communicator, int source, int tag, boolean wait) {
    int peer = Envelopes.source(communicator, source, tag);
    if (peer == PROC_NULL) {
      return new Matched(communicator, null);
    }
    TagSpace.Claim claim =
        Retries.<TagSpace.@Nullable Claim>uninterrupted(
            () ->
                communicator
                    .channel()
                    .claim(
                        peer, Envelopes.pattern(tag), tag == ANY_TAG, wait ? Long.MAX_VALUE : 0));
    return claim == null ? null : new Matched(communicator, claim);
  }

  @Override
  public MpiRequest startReceiveMatched(Matched message, Typed received, boolean blocking) {
    TagSpace.Claim claim = message.claim();
    if (claim == null) {
      return new MpiRequest(message.communicator(), Kind.RECEIVE, null);
    }
    Data room = received.data(Access.writing(blocking));
    return new MpiRequest(
        message.communicator(), Kind.RECEIVE, claim.startReceive(room, 0, room.size(), 0));
  }
}
