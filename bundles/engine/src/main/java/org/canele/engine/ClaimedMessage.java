package org.canele.engine;

import java.util.Set;
import org.canele.CaneleException;
import org.canele.Request;
import org.canele.Status;
import org.canele.core.engine.TagSpace;
import org.canele.core.memory.Memory;
import org.canele.engine.match.Arrival;
import org.canele.engine.progress.Progress;
import org.canele.engine.request.ReceiveRequest;
import org.canele.engine.request.RequestContext;

/** A message that has matched, and waits for the program to name its memory. */
final class ClaimedMessage implements TagSpace.Claim {
  private final RequestContext context;
  private final Arrival arrival;
  private final Set<ClaimedMessage> unreceived;
  private boolean received;
  private boolean discarded;

  /** {@code unreceived} is its channel's, and may hold it until it is received. */
  ClaimedMessage(RequestContext context, Arrival arrival, Set<ClaimedMessage> unreceived) {
    this.unreceived = unreceived;
    this.context = context;
    this.arrival = arrival;
  }

  @Override
  public Status status() {
    return arrival.status();
  }

  @Override
  public byte[] header() {
    return arrival.header();
  }

  @Override
  public boolean isWhole() {
    return arrival.isWhole();
  }

  @Override
  public Status receive(Object memory, long offset, long size, int priority) {
    ReceiveRequest receive = new ReceiveRequest(context);
    receive.use(memory, offset, size, priority, false);
    Progress progress = context.progress;
    progress.enter();
    try {
      deliver(receive);
      progress.awaitUninterruptibly(receive);
      receive.throwIfFailed();
      return receive.status();
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  @Override
  public Request startReceive(Object memory, long offset, long size, int priority) {
    ReceiveRequest receive = new ReceiveRequest(context);
    receive.use(Memory.retain(memory), offset, size, priority, true);
    Progress progress = context.progress;
    progress.enter();
    try {
      deliver(receive);
      return receive;
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  /** Receives none of it, which frees its sender. Called with the lock held. */
  void discard() {
    ReceiveRequest receive = new ReceiveRequest(context);
    receive.use(ReceiveRequest.NO_MEMORY, 0, 0, 0, true);
    receive.disregard();
    deliver(receive);
    discarded = true;
  }

  private void deliver(ReceiveRequest receive) {
    if (discarded) {
      throw new CaneleException(
          CaneleException.Reason.CLOSED,
          "rank "
              + context.rank
              + ": the claimed message was dropped when its channel's owner stopped");
    }
    if (received) {
      throw new IllegalStateException("the claimed message has already been received");
    }
    received = true;
    if (!unreceived.isEmpty()) {
      unreceived.remove(this);
    }
    arrival.deliver(receive);
  }
}
