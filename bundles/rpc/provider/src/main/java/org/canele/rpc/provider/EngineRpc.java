package org.canele.rpc.provider;

import static java.nio.charset.StandardCharsets.UTF_8;

import org.canele.Data;
import org.canele.Request;
import org.canele.core.engine.TagSpace.Claim;
import org.canele.rpc.spi.Address;
import org.canele.rpc.spi.Event;
import org.canele.rpc.spi.Incoming;
import org.canele.rpc.spi.Pending;
import org.canele.rpc.spi.RpcProvider;
import org.canele.rpc.spi.Switchboard;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Component;

/** Gives calls and replies to the engine. */
@Component
public final class EngineRpc implements RpcProvider {
  @Override
  public Request send(Address address, Data body) {
    return Caller.send(address, Envelope.wrap(0, address.header(), body));
  }

  @Override
  public Pending call(Switchboard board, Address address, Data body, @Nullable Data reply) {
    if (reply != null) {
      requireWritable(reply);
    }
    return new Caller(board).start(address, body, reply);
  }

  @Override
  public @Nullable Incoming accept(Claim claim) {
    Incoming call = Envelope.open(claim);
    if (call == null) {
      Envelope.drop(claim);
    }
    return call;
  }

  @Override
  public Request receive(Incoming call, Data memory) {
    requireWritable(memory);
    if (memory.size() < call.bodySize()) {
      throw new IllegalArgumentException(
          "the body has "
              + call.bodySize()
              + " bytes, but there is room for only "
              + memory.size());
    }
    Data whole = Envelope.around(call, memory);
    return call.claim().startReceive(whole, 0, whole.size(), 0);
  }

  private static void requireWritable(Data memory) {
    if (memory.isReadOnly()) {
      throw new IllegalArgumentException("cannot receive into read-only memory");
    }
  }

  @Override
  public void drop(Incoming call) {
    Envelope.drop(call.claim());
  }

  @Override
  public Request reply(Switchboard board, Incoming call, Data reply) {
    if (reply.size() < 0) {
      throw new IllegalArgumentException("its size is negative: " + reply.size());
    }
    return answer(board, call, Envelope.replyTag(call.id()), reply, reply.size());
  }

  @Override
  public Request refuse(Switchboard board, Incoming call, String why) {
    byte[] text = why.getBytes(UTF_8);
    return answer(
        board,
        call,
        Envelope.failureTag(call.id()),
        text,
        Math.min(text.length, Envelope.MOST_FAILURE_BYTES));
  }

  private static Request answer(
      Switchboard board, Incoming call, long tag, Object memory, long size) {
    return board.replies.startSend(call.claim().status().source(), tag, memory, 0, size, 0, false);
  }

  @Override
  public void handle(Switchboard board, Event event) {
    Caller caller = new Caller(board);
    switch (event) {
      case Event.Replied(Claim claim) -> caller.replied(claim);
      case Event.Sent(Pending call) -> caller.sent(call);
      case Event.Watched(Pending call) -> caller.watched(call);
      case Event.Settled settled -> Caller.settled(settled);
    }
  }
}
