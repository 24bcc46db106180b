package org.canele.engine.gate;

import org.canele.CaneleException.Reason;
import org.canele.core.engine.PeerEnds;
import org.canele.engine.EngineContext;
import org.canele.engine.eager.Eager;
import org.canele.engine.link.Link;
import org.canele.engine.packet.ControlRecord;
import org.canele.engine.rendezvous.LargeReceive;
import org.canele.engine.rendezvous.Rendezvous;
import org.canele.engine.request.Failure;
import org.canele.engine.request.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** Flushes and ends a gate. It ends when either rank says goodbye, or when it is cut off. */
final class GateShutdown {
  /** Set once the peer starts no more sends, because it has said so or has ended. */
  @Nullable Failure noMoreSends;

  /** Whether the peer is done with the channels that have a member list, as after Finalize. */
  boolean peerLeftChannels;

  private final EngineContext context;
  private final Link link;
  private final Eager eager;
  private final Rendezvous rendezvous;
  private final Outbox outbox;
  private boolean leftChannelsSaid;

  /** What this rank last said of its shutdown: {@code LEAVING}, and then {@code GOODBYE}. */
  private ControlRecord.@Nullable Kind said;

  /** Whether to ask for an acknowledgement when all has been sent. */
  private boolean flushing;

  /** The packet whose acknowledgement ends the latest flush or goodbye. */
  private long awaited;

  GateShutdown(
      EngineContext context, Link link, Eager eager, Rendezvous rendezvous, Outbox outbox) {
    this.context = context;
    this.link = link;
    this.eager = eager;
    this.rendezvous = rendezvous;
    this.outbox = outbox;
  }

  void startFlush() {
    flushing = link.rails.inUse;
    link.schedule();
  }

  boolean isFlushed() {
    return link.ending != null || (!flushing && link.acknowledged >= awaited);
  }

  /** Asks the peer to confirm the offers that it fetches, and refuses unmatched announcements. */
  void startLeaving() {
    rendezvous.sends.requests().forEach(send -> send.checkFetched(true));
    rendezvous.receives.waiting().forEach(LargeReceive::refuse);
    link.schedule();
  }

  /** Tells whether this rank may stop without the peer missing anything. */
  boolean isFinished() {
    // A gate that never had a rail or a send needs no goodbye, and its peer may not be there.
    boolean untouched = link.rails.best == null && link.sent == 0 && outbox.count == 0;
    if (link.state == Link.State.CUT_OFF || !link.rails.inUse || untouched) {
      return true;
    }
    return link.ending != null
        ? !link.ackDue || link.rails.best == null
        : said == ControlRecord.Kind.GOODBYE && link.acknowledged >= awaited;
  }

  /** Called when the gate has sent what it can. */
  void advance() {
    if (!(flushing || context.leaving) || link.ending != null || link.hasUnsent()) {
      return;
    }
    boolean mustTell = context.leaving && link.rails.inUse && said != ControlRecord.Kind.GOODBYE;
    if (mustTell && rendezvous.isIdle() && !eager.incomingParts.isUnderWay()) {
      said = ControlRecord.Kind.GOODBYE;
      request(said);
      link.rails.lastPacket = awaited;
    } else if (mustTell && said == null) {
      // The goodbye must wait for the peer's receives. LEAVING stops the peer from waiting for
      // another message meanwhile.
      said = ControlRecord.Kind.LEAVING;
      link.send(said, 0);
    } else if (flushing) {
      request(ControlRecord.Kind.ACK_REQUEST);
    }
  }

  private void request(ControlRecord.Kind kind) {
    // Nothing was waiting and control goes first, so the record will be in the next packet.
    flushing = false;
    awaited = link.sent + 1;
    link.send(kind, 0);
  }

  /** Once all sends have left, tells the peer whether this rank has left the member channels. */
  void tellOfLeftChannels(boolean left) {
    if (leftChannelsSaid != left && link.state == Link.State.OPEN && !link.hasUnsent()) {
      leftChannelsSaid = left;
      link.send(ControlRecord.Kind.LEFT_CHANNELS, left ? 0 : 1);
    }
  }

  /** As {@link #hasSentAll}, for a channel that has members. */
  boolean hasLeftMemberChannels() {
    return peerLeftChannels && !rendezvous.search.isAsking();
  }

  void onPeerLeaving() {
    noMoreSends = link.ending != null ? link.ending : gone("is ending, and will send nothing more");
    rendezvous.sends.refuseWithheld();
    context.channels.waitingReceives().forEach(this::failIfNothingCanCome);
  }

  /** Tells whether no more messages can come from the peer for the receives that are waiting. */
  boolean hasSentAll() {
    return link.ending != null || (noMoreSends != null && !rendezvous.search.isAsking());
  }

  void failIfNothingCanCome(ReceiveRequest receive) {
    if (noMoreSends != null
        && receive.source() == link.peer
        && receive.isWaiting()
        && !rendezvous.search.isUnanswered(receive)) {
      receive.abandon(noMoreSends);
    }
  }

  /** The rails stay until the peer has had its acknowledgement and closes them. */
  void onPeerGoodbye() {
    link.rails.lastPacket = Long.MIN_VALUE;
    end(gone(PeerEnds.FINISHED));
    link.ackAtOnce();
  }

  /** Returns a failure whose message is "rank N", followed by {@code cause}. */
  Failure gone(String cause) {
    return new Failure(
        Reason.PEER_GONE, "rank " + link.peer + " " + cause, PeerEnds.endOf(link.peer));
  }

  /** Cuts off the peer, and reports a failure if it has not acknowledged all completed sends. */
  void giveUp(Failure why) {
    if (link.ending == null && link.hasUnacknowledgedMessage()) {
      context.failures.report(
          why.toException(context.rank, "the delivery of completed sends to rank " + link.peer));
    }
    cutOff(why);
  }

  /** Ends the gate with no further exchange. */
  void cutOff(Failure why) {
    end(why);
    link.state = Link.State.CUT_OFF;
    link.railsChanged();
  }

  private void end(Failure why) {
    if (link.ending != null) {
      return;
    }
    link.end(why);
    noMoreSends = why;
    outbox.sends.snapshot().forEach(send -> outbox.retract(send, why));
    eager.fail(why);
    rendezvous.fail(why);
    context.channels.waitingReceives().forEach(this::failIfNothingCanCome);
    context.watchers.closed(link.peer, why.message());
    context.ends.ended(link.peer, why.reason(), why.message());
    context.channels.waitingReceives().forEach(ReceiveRequest::failIfSenderHasDied);
  }
}
