package org.canele.engine.gate;

import java.lang.foreign.MemorySegment;
import org.canele.core.engine.Engine.RailState;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.MalformedPacketException;
import org.canele.engine.packet.Wire;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.rail.RailEvents;
import org.canele.engine.rail.RailSet;
import org.canele.engine.rail.Rings;
import org.canele.engine.request.SendRequest;

/**
 * The link to one peer: its parts, and the order in which they act. What a driver reports only
 * changes state and puts the gate on the {@link Agenda}; drivers are called from {@link #serve}.
 */
final class PeerGate extends Route implements RailEvents {
  final int peer;
  final RailSet rails;
  final Credit credit;
  final SentPackets sent;
  final Inbox inbox;
  final Outbox outbox;
  final Batch batch;
  final Packer packer;
  final OutgoingParts outgoingParts;
  final IncomingParts incomingParts;
  final LargeSends largeSends;
  final WithheldSends withheld;
  final LargeReceives largeReceives;
  final RemoteSearch search;
  final Fetches fetches;
  final Farewell farewell;
  final Watchdog watchdog;
  final Allowance allowance;

  /** The {@link Agenda}'s own. */
  int agendaBits;

  /** Whether a receive has waited for this peer by name. */
  boolean awaited;

  private final GateContext context;
  private boolean railsChanged;
  private boolean opened;
  private int resendsBeforeClosing;

  PeerGate(GateContext context, int peer) {
    this.context = context;
    this.peer = peer;
    rails = new RailSet(context.rails, peer, this);
    credit = new Credit(context.takeCredit());
    watchdog = new Watchdog(context, this);
    allowance = new Allowance(this, context.takeAnnouncements());
    sent = new SentPackets(context, watchdog);
    inbox = new Inbox(context, this);
    outbox = new Outbox();
    batch = new Batch(context.wrappers, credit);
    packer = new Packer(context, this);
    outgoingParts = new OutgoingParts(credit);
    incomingParts = new IncomingParts(context, this);
    largeSends = new LargeSends(context, this);
    largeReceives = new LargeReceives(context, this);
    withheld = new WithheldSends(this);
    search = new RemoteSearch(context, this);
    fetches = new Fetches(context, this);
    farewell = new Farewell(context, this);
  }

  @Override
  public boolean trySend(long channel, long tag, Object memory, long offset, long size) {
    ActiveRail rail = rails.best();
    if (rail == null
        || size > rail.wholeBytes()
        || hasUnsent()
        || withheld.count() > 0
        || ending != null
        || credit.available() < Credit.cost(size)
        || !rail.isGreeted()
        || !sent.admits()) {
      return false;
    }
    Rings rings = rail.rings();
    return rings != null
        ? Shortcut.send(this, rail, rings, channel, tag, memory, offset, (int) size)
        : packer.sendAlone(rail, channel, tag, memory, offset, (int) size);
  }

  @Override
  public boolean trySendInBurst(long channel, long tag, Object memory, long offset, long size) {
    return batch.add(channel, tag, memory, offset, size)
        || tryBeginning(channel, tag, memory, offset, size);
  }

  /** The first send of a burst leaves at once, and the second opens a batch. */
  private boolean tryBeginning(long channel, long tag, Object memory, long offset, long size) {
    if (Agenda.isBursting(this)) {
      return size <= Batch.MAX_MESSAGE_BYTES && tryBatch(channel, tag, memory, offset, (int) size);
    }
    boolean gone = trySend(channel, tag, memory, offset, size);
    if (gone) {
      context.agenda.startBurst(this);
    }
    return gone;
  }

  private boolean tryBatch(long channel, long tag, Object memory, long offset, int size) {
    if (!batch.hasRoomFor(size)) {
      schedule();
      context.agenda.sendDue();
    }
    boolean allowed =
        outbox.isEmpty()
            && withheld.count() == 0
            && ending == null
            && context.strategies.allowsBatch()
            && credit.available() >= Credit.cost(size)
            && batch.hasRoomFor(size);
    if (allowed) {
      ActiveRail rail = rails.best();
      batch.open(rail != null && rail.rings() != null);
    }
    return allowed && batch.add(channel, tag, memory, offset, size);
  }

  @Override
  public void submit(SendRequest send) {
    if (enqueue(send)) {
      schedule();
    }
  }

  @Override
  public void submitInBurst(SendRequest send) {
    // An announcement does not wait: its payload is what takes the time.
    boolean urgent = !Agenda.isBursting(this) || send.size() > Wire.MOST_PAYLOAD_BYTES;
    context.agenda.startBurst(this);
    if (enqueue(send) && (urgent || outbox.fillsPacket())) {
      schedule();
    }
  }

  boolean hasUnsent() {
    return !outbox.isEmpty() || !batch.isEmpty() || outgoingParts.isUnderWay();
  }

  private boolean enqueue(SendRequest send) {

    if (ending != null) {
      send.end(ending);
      return false;
    }
    rails.use();
    batch.close();
    outbox.add(send);
    return true;
  }

  @Override
  public boolean lacksCredit(long size) {
    return size <= Wire.MOST_EAGER_BYTES
        && credit.available() < outbox.creditNeeded() + Credit.cost(size);
  }

  @Override
  void refund(int size) {
    credit.unhold(size);
    if (credit.refund(size)) {
      inbox.ackAtOnce();
    }
  }

  void schedule() {
    context.agenda.due(this);
  }

  void send(Control control) {
    if (ending == null) {
      outbox.add(control);
      schedule();
    }
  }

  void endBurst() {
    batch.close();
    if (hasUnsent()) {
      schedule();
    }
  }

  void settleAck() {
    if (inbox.owesAck()) {
      inbox.ackAtOnce();
    }
  }

  void acknowledged(int ack) {
    if (sent.acknowledge(ack)) {
      schedule();
    }
  }

  boolean isOpen() {
    return opened && ending == null;
  }

  /** Does all that is due. Returns false if a track had no room, so that some of it remains. */
  boolean serve() {
    boolean done = true;
    if (railsChanged) {
      railsChanged = false;
      farewell.closeIfDue();
      rails.update();
      if (!opened && ending == null && rails.best() != null) {
        opened = true;
        context.watchers.opened(peer);
      }
      largeReceives.reconsider();
      // The last acknowledgement or grant may have been lost with a rail.
      inbox.ackAtOnce();
    }
    for (int i = 0; i < rails.all().size(); i++) {
      done &= packer.greet(rails.all().get(i));
    }
    largeSends.postPieces();
    fetches.start();
    largeReceives.askForPieces();
    done &= packer.sendAll();
    largeSends.startPrefetches();
    if (farewell.advance()) {
      done &= packer.sendAll();
    }
    return done;
  }

  @Override
  public void received(ActiveRail rail, MemorySegment buffer, long offset, int length) {
    if (farewell.isCutOff()) {
      return;
    }
    try {
      inbox.accept(rail, buffer, offset, length);
    } catch (MalformedPacketException cause) {
      farewell.giveUp("has broken the protocol by sending " + cause.getMessage());
    } catch (RuntimeException cause) {
      // Part of the packet has been acted on, so it can be neither repeated nor skipped.
      farewell.giveUp("is cut off, because reading its packet met " + cause);
    }
  }

  @Override
  public void handedBack(MemorySegment buffer, long offset, int length) {
    if (ending == null) {
      sent.handBack(buffer, offset, length);
    }
  }

  @Override
  public void closing(ActiveRail rail) {
    watchdog.forget(rail);
    resendsBeforeClosing = sent.toResendCount();
    sent.recall(rail);
    if (rail.peerGeneration() != 0 && ending == null) {
      context.count(Counter.RAILS_CLOSED);
      if (!largeSends.isEmpty() || !largeReceives.isEmpty()) {
        context.count(Counter.CLOSED_ON_RENDEZVOUS);
      }
      send(Control.railClosed(rail.peerGeneration()));
    }
  }

  @Override
  public void closed(ActiveRail rail) {
    largeSends.railClosed(rail);
    if (rail.peerGeneration() != 0) {
      RailState last = rail.state("closed");
      context.observers.railClosed(
          peer, last.name(), last.packetsSent(), last.bytesSent(), rail.failure());
    }
    if (sent.toResendCount() > resendsBeforeClosing) {
      context.count(Counter.CLOSED_ON_PACKETS);
    }
  }

  @Override
  public long awaitedInPackets() {
    return largeReceives.awaitedInPackets;
  }

  @Override
  public void railsChanged() {
    railsChanged = true;
    schedule();
  }

  @Override
  public long requestAcknowledgement() {
    send(new Control(Control.Kind.ACK_REQUEST, 0));
    return sent.acknowledged();
  }

  @Override
  public void unreachable(String cause) {
    farewell.giveUp(cause);
  }
}
