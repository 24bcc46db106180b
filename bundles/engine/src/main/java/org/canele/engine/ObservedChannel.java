package org.canele.engine;

import java.util.List;
import java.util.function.Supplier;
import org.canele.Request;
import org.canele.Status;
import org.canele.core.engine.SharedBlock;
import org.canele.core.observe.Observer.Span;
import org.canele.engine.gate.Gates;
import org.canele.engine.match.Channels;
import org.canele.engine.request.BaseRequest;
import org.canele.engine.request.CopiedSend;
import org.canele.engine.request.EngineSteps;
import org.canele.engine.request.RequestContext;
import org.jspecify.annotations.Nullable;

/** A channel that tells observers of its sends and receives. With none, it reads one flag. */
final class ObservedChannel extends OpenChannel {

  private final EngineSteps steps;
  private final int rank;

  ObservedChannel(
      RequestContext context,
      Gates gates,
      Channels channels,
      String name,
      long mask,
      boolean overtaking) {
    super(context, gates, channels, name, mask, overtaking);

    steps = new EngineSteps(context);
    rank = context.rank;
  }

  @Override
  public void send(
      int peer, long tag, Object memory, long offset, long size, int priority, boolean synchronous)
      throws InterruptedException {
    if (observers.empty) {
      super.send(peer, tag, memory, offset, size, priority, synchronous);
      return;
    }
    Span span = observers.sending(name, peer, tag, size, true);
    Status status = null;
    try {
      super.send(peer, tag, memory, offset, size, priority, synchronous);
      status = new Status(rank, tag, size);
    } finally {
      span.end(status);
    }
  }

  /** While it is observed, the caller's other way is the one that is told of. */
  @Override
  public boolean trySend(int peer, long tag, Object memory, long offset, long size) {
    return observers.empty && super.trySend(peer, tag, memory, offset, size);
  }

  @Override
  public Request startSend(
      int peer,
      long tag,
      Object memory,
      long offset,
      long size,
      int priority,
      boolean synchronous) {
    if (observers.empty) {
      return super.startSend(peer, tag, memory, offset, size, priority, synchronous);
    }
    return follow(
        observers.sending(name, peer, tag, size, false),
        () -> super.startSend(peer, tag, memory, offset, size, priority, synchronous));
  }

  /** Only the call is told of: waiting for an offer's end would change its protocol. */
  @Override
  public Request offer(
      int peer,
      long tag,
      SharedBlock block,
      long offset,
      long size,
      long flagOffset,
      int priority) {
    if (observers.empty) {
      return super.offer(peer, tag, block, offset, size, flagOffset, priority);
    }
    Span span = observers.sending(name, peer, tag, size, true);
    Request request = super.offer(peer, tag, block, offset, size, flagOffset, priority);
    span.end(new Status(rank, tag, size));
    return request;
  }

  @Override
  public Request startReceive(
      int source, long tag, boolean masked, Object memory, long offset, long size, int priority) {
    if (observers.empty) {
      return super.startReceive(source, tag, masked, memory, offset, size, priority);
    }
    return follow(
        observers.receiving(name, false),
        () -> super.startReceive(source, tag, masked, memory, offset, size, priority));
  }

  /** A matched probe is where the program waits for its message, and so stands for the receive. */
  @Override
  public @Nullable Claim claim(int source, long tag, boolean masked, long timeoutNs)
      throws InterruptedException {
    if (observers.empty) {
      return super.claim(source, tag, masked, timeoutNs);
    }
    Span span = observers.receiving(name, true);
    Claim claim = super.claim(source, tag, masked, timeoutNs);
    if (claim != null) {
      span.end(claim.status());
    }
    return claim;
  }

  private Request follow(Span span, Supplier<Request> start) {
    Request request = start.get();
    if (request instanceof BaseRequest pending && !pending.hasEnded()) {
      steps.after(List.of(request), () -> span.end(outcome(request)));
    } else {
      span.end(outcome(request));
    }
    return request;
  }

  /** Does not wait, since that would send a burst early. */
  private static @Nullable Status outcome(Request ended) {
    return ended instanceof BaseRequest request ? request.outcome() : ((CopiedSend) ended).status();
  }
}
