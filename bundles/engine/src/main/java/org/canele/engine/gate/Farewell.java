package org.canele.engine.gate;

import org.canele.CaneleException.Reason;
import org.canele.engine.gate.PeerGate.State;
import org.canele.engine.packet.Control;
import org.canele.engine.request.Failure;
import org.canele.engine.request.ReceiveRequest;
import org.jspecify.annotations.Nullable;

/** The ways in which a gate ends: by this rank's goodbye, by the peer's, or by being cut off. */
final class Farewell {
  private final GateContext context;
  private final PeerGate gate;

  private boolean leftChannelsSaid;
  private boolean peerLeftChannels;
  private boolean leavingSaid;
  private boolean goodbyeSaid;

  /** Set once the peer has said that it starts no more sends. */
  @Nullable Failure peerLeaving;

  /** Whether to ask for an acknowledgement when the outbox has emptied. */
  private boolean flushing;

  /** The packet whose acknowledgement ends the latest flush or goodbye. */
  private long awaited;

  Farewell(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
  }

  void startFlush() {
    flushing = gate.rails.isInUse();
    gate.schedule();
  }

  boolean isFlushed() {
    return gate.ending != null || (!flushing && isAcknowledged());
  }

  /** Tells whether this rank may stop without the peer missing anything. */
  boolean isFinished() {
    if (gate.state == State.CUT_OFF || !gate.rails.isInUse() || isUntouched()) {
      return true;
    }
    return gate.ending != null
        ? !gate.link.isAckDue() || gate.rails.best() == null
        : goodbyeSaid && isAcknowledged();
  }

  /** The gate was only watched, and its peer is not there to hear a goodbye. */
  private boolean isUntouched() {
    return gate.rails.best() == null
        && gate.link.lastSent() == 0
        && gate.outbox.firstSend() == null;
  }

  private boolean isAcknowledged() {
    return gate.link.acknowledged() >= awaited;
  }

  void transferEnded() {
    if (context.leaving) {
      gate.schedule();
    }
  }

  /** Called when the gate has sent what it can. Returns whether it has added a record. */
  boolean advance() {
    if (!(flushing || context.leaving) || gate.ending != null || gate.hasUnsent()) {
      return false;
    }
    if (context.leaving
        && !goodbyeSaid
        && gate.rails.isInUse()
        && gate.largeSends.isEmpty()
        && gate.largeReceives.isEmpty()
        && !gate.eager.incomingParts.isUnderWay()) {
      goodbyeSaid = true;
      return request(Control.Kind.GOODBYE);
    }
    if (context.leaving && !leavingSaid && !goodbyeSaid && gate.rails.isInUse()) {
      // The goodbye waits for the peer's receives, and the peer may be waiting for another message.
      leavingSaid = true;
      gate.send(new Control(Control.Kind.LEAVING, 0));
      return true;
    }
    return flushing && request(Control.Kind.ACK_REQUEST);
  }

  private boolean request(Control.Kind kind) {
    // The outbox was empty and control goes first, so the record will be in the next packet.
    flushing = false;
    awaited = gate.link.lastSent() + 1;
    gate.send(new Control(kind, 0));
    return true;
  }

  /** Tells the peer once, after all sends, that the program has left the channels with members. */
  void tellOfLeftChannels() {
    if (!leftChannelsSaid && gate.isOpen() && !gate.hasUnsent()) {
      leftChannelsSaid = true;
      gate.send(new Control(Control.Kind.LEFT_CHANNELS, 0));
    }
  }

  void heardOfLeftChannels() {
    peerLeftChannels = true;
  }

  /** As {@link #hasSentAll}, for a channel that has members. */
  boolean hasLeftMemberChannels() {
    return peerLeftChannels && !gate.search.isAsking();
  }

  void heardLeaving() {
    peerLeaving =
        new Failure(
            Reason.PEER_GONE, "rank " + gate.peer + " is ending, and will send nothing more");
    gate.largeSends.refuseWithheld();
    context.channels.waitingReceives().forEach(this::failIfNothingCanCome);
  }

  /** Tells whether the receives that are waiting have had all that the peer has for them. */
  boolean hasSentAll() {
    return gate.ending != null || (peerLeaving != null && !gate.search.isAsking());
  }

  void failIfNothingCanCome(ReceiveRequest receive) {
    Failure why = gate.ending != null ? gate.ending : peerLeaving;
    if (why != null
        && receive.source() == gate.peer
        && receive.isWaiting()
        && !gate.search.isUnanswered(receive)) {
      receive.abandon(why);
    }
  }

  /** The rails stay until the peer has had its acknowledgement and closes them. */
  void heardGoodbye() {
    gate.rails.expectEnd();
    end(new Failure(Reason.PEER_GONE, "rank " + gate.peer + " has finished"));
    gate.link.ackAtOnce();
  }

  /** Ends the gate with no further exchange. {@code cause} follows the peer's name. */
  void cutOff(String cause) {
    cutOff(new Failure(Reason.PEER_GONE, "rank " + gate.peer + " " + cause));
  }

  /** Cuts off a peer that may still want the messages which it has not acknowledged. */
  void giveUp(String cause) {
    giveUp(new Failure(Reason.PEER_GONE, "rank " + gate.peer + " " + cause));
  }

  void giveUp(Failure why) {
    if (gate.ending == null && gate.link.hasUnacknowledgedMessage()) {
      context.failures.report(
          why.toException(
              context.rails.rank(), "the delivery of completed sends to rank " + gate.peer));
    }
    cutOff(why);
  }

  private void cutOff(Failure why) {
    end(why);
    gate.state = State.CUT_OFF;
    gate.railsChanged();
  }

  /** Called from outside any driver, where rails may be closed. */
  void closeIfDue() {
    if (gate.state == State.CUT_OFF) {
      gate.rails.close();
      gate.link.discardIncoming();
      gate.fetches.unmapIfIdle();
    }
  }

  private void end(Failure why) {
    if (gate.ending != null) {
      return;
    }
    gate.ending = why;
    gate.state = State.ENDED;
    gate.eager.thresholds = new Thresholds(null);
    gate.link.discardOutgoing();
    gate.outbox.fail(why);
    gate.eager.fail(why);
    gate.largeSends.fail(why);
    gate.largeReceives.fail(why);

    gate.search.stop();
    context.channels.waitingReceives().forEach(this::failIfNothingCanCome);
    context.watchers.closed(gate.peer, why.message());
    context.endWatchers.forEach(watcher -> watcher.ended.accept(gate.peer));
  }
}
