package org.canele.engine.request;

import org.canele.Status;
import org.canele.core.strategy.Gate;
import org.canele.engine.progress.Awaitable;
import org.canele.engine.progress.Sleepers;
import org.canele.engine.queue.NodeList;
import org.jspecify.annotations.Nullable;

/** A send. It is also what a strategy sees of one. */
public final class SendRequest extends BaseRequest implements Gate.Send {
  /** Whatever holds a send that has not matched. */
  public interface Keeper {
    /** Ends the send as cancelled, or finds it matched, now or when the peer has answered. */
    void retract(SendRequest send);
  }

  // These are the links of the list of its channel's pending sends.
  @Nullable PendingSends pendingIn;
  @Nullable SendRequest older;
  @Nullable SendRequest newer;

  private long channel;
  private int peer;
  private long tag;
  private boolean synchronous;
  private boolean overtaking;
  private @Nullable Keeper keeper;
  private @Nullable Offer offer;

  public SendRequest(RequestContext context) {
    super(context);
  }

  public void address(long channel, int peer, long tag, boolean synchronous, boolean overtaking) {
    this.channel = channel;
    this.peer = peer;
    this.tag = tag;
    this.synchronous = synchronous;
    this.overtaking = overtaking;
  }

  /** Lets the receiver fetch the message by itself. */
  public void setOffer(Offer offer) {
    this.offer = offer;
  }

  public @Nullable Offer offer() {
    return offer;
  }

  @Override
  void look(boolean waiting) {
    if (offer != null) {
      offer.look(waiting);
    }
  }

  @Override
  public void end(@Nullable Failure why) {
    if (offer != null) {
      offer.clearFlag();
      offer = null;
    }
    if (pendingIn != null) {
      pendingIn.remove(this);
    }
    super.end(why);
  }

  public boolean isOvertaking() {
    return overtaking;
  }

  public long channel() {
    return channel;
  }

  @Override
  public long tag() {
    return tag;
  }

  public int peer() {
    return peer;
  }

  public boolean hasMatched() {
    return keeper == null;
  }

  public boolean isSynchronous() {
    return synchronous;
  }

  public boolean mayOvertake(SendRequest earlier) {
    return channel != earlier.channel || (overtaking && tag != earlier.tag);
  }

  @Override
  public @Nullable SendRequest next() {
    return NodeList.after(this);
  }

  public @Nullable Keeper keeper() {
    return keeper;
  }

  public void keptBy(Keeper keeper) {
    this.keeper = keeper;
  }

  /** From now on the send cannot be cancelled. */
  public void matched() {
    keeper = null;
    wakeSleepers();
  }

  /** Starts to cancel, and does not wait for the peer's answer. */
  public void retract() {
    look(true);
    if (keeper != null && !isReady()) {
      keeper.retract(this);
    }
  }

  @Override
  void cancelUnlessMatched() {
    if (keeper != null) {
      retract();
      context.progress.awaitUninterruptibly(new Answer(this));
    }
  }

  @Override
  Status status() {
    return new Status(context.rank, tag, size());
  }

  @Override
  String describe() {
    return describe(peer, tag);
  }

  public static String describe(int peer, long tag) {
    return "the send to rank " + peer + " with tag " + tag;
  }

  /** The outcome of a retraction. */
  private record Answer(SendRequest send) implements Awaitable {
    @Override
    public boolean isReady() {
      return send.isReady() || send.keeper == null;
    }

    @Override
    public Sleepers sleepers() {
      return send.sleepers();
    }

    @Override
    public void beforeUnlock() {
      send.beforeUnlock();
    }
  }
}
