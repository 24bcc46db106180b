package org.canele.engine.gate;

import java.lang.foreign.MemorySegment;
import org.canele.core.engine.Engine.RailState;
import org.canele.engine.match.Matcher;
import org.canele.engine.packet.Control;
import org.canele.engine.packet.MalformedPacketException;
import org.canele.engine.packet.Packet;
import org.canele.engine.packet.PacketBuffer;
import org.canele.engine.packet.Wire;
import org.canele.engine.progress.Progress;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.rail.RailEvents;
import org.canele.engine.rail.RailSet;
import org.canele.engine.request.ReceiveRequest;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * The link to one peer: its parts, and the order in which they act. What a driver reports only
 * changes state and puts the gate on the {@link Agenda}; drivers are called from {@link #serve}.
 */
final class PeerGate extends Route implements RailEvents {
  /** A gate's life, in this order. It can skip a state, and never goes back. */
  enum State {
    /** No rail has worked yet. */
    CONNECTING,
    /** Messages pass, or wait while a rail is replaced. */
    OPEN,
    /** The peer has said goodbye. The rails stay until it has had its acknowledgement. */
    ENDED,
    /** Nothing more is sent or read. */
    CUT_OFF
  }

  State state = State.CONNECTING;
  final int peer;
  final RailSet rails;
  final Link link;
  final Eager eager;
  final Outbox outbox;
  final Packer packer;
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

  private int resendsBeforeClosing;

  PeerGate(GateContext context, int peer) {
    this.context = context;
    this.peer = peer;
    rails = new RailSet(context.rails, peer, this);
    link = new Link(context, this);
    eager = new Eager(context, this, link);
    watchdog = new Watchdog(context, this);
    allowance = new Allowance(this, context.takeAnnouncements());

    outbox = new Outbox();

    packer = new Packer(context, this);

    largeSends = new LargeSends(context, this);
    largeReceives = new LargeReceives(context, this);
    withheld = new WithheldSends(this);
    search = new RemoteSearch(context, this);
    fetches = new Fetches(context, this);
    farewell = new Farewell(context, this);
  }

  @Override
  public boolean trySend(
      long channel, long tag, Object memory, long offset, long size, boolean burst) {
    return eager.trySend(channel, tag, memory, offset, size, burst);
  }

  @Override
  public void submit(SendRequest send, boolean burst) {
    if (ending != null) {
      send.end(ending);
      return;
    }
    // An announcement does not wait: its payload is what takes the time.
    boolean held =
        burst && (agendaBits & Agenda.BURSTING) != 0 && send.size() <= Wire.MOST_PAYLOAD_BYTES;
    rails.use();
    outbox.add(send);
    if (burst) {
      context.agenda.startBurst(this);
    }
    if (!held || outbox.fillsPacket()) {
      schedule();
    }
  }

  @Override
  public void expect(ReceiveRequest receive, Matcher matcher) {
    if (!awaited) {
      awaited = true;
      rails.watch();
    }
    if (search.active) {
      search.add(receive, matcher);
    } else if (ending != null || farewell.peerLeaving != null) {
      farewell.failIfNothingCanCome(receive);
    }
  }

  /** Acts on a control record from the peer. */
  void heard(Control control) {
    allowance.checkAnswers();
    switch (control.kind()) {
      case READY -> largeSends.ready(control);
      case DONE, RETRACTED, MATCHED, REFUSED -> largeSends.answered(control);
      case ABORT -> largeReceives.aborted(control.id());
      case RETRACT -> largeReceives.retract(control.id());
      case TELL -> largeReceives.tell(control.id());
      case RAIL_CLOSED -> rails.closedByPeer(control.rail());
      case ACK_REQUEST -> link.ackAtOnce();
      case SEARCH -> withheld.searched(control);
      case NOT_FOUND -> search.notFound(control.size());
      case LEAVING -> farewell.heardLeaving();
      case LEFT_CHANNELS -> farewell.heardOfLeftChannels();
      case GOODBYE -> farewell.heardGoodbye();
    }
  }

  @Override
  public void chosen(@Nullable ActiveRail best) {
    link.use(best);
    eager.thresholds = new Thresholds(best == null || ending != null ? null : best.profile());
  }

  @Override
  public void keep(Packet packet) {
    link.keep(packet);
  }

  boolean hasUnsent() {
    return outbox.records > 0 || link.open != null || eager.inParts != null;
  }

  @Override
  public void fetchCredit(long size, Progress progress) {
    for (int i = 0; i < Progress.POLLS_PER_LOOK && size <= Wire.MOST_EAGER_BYTES; i++) {
      long needed = outbox.creditNeeded() + size + Credit.OVERHEAD;
      if (link.credit.available >= needed || progress.poll() == 0) {
        return;
      }
    }
  }

  @Override
  void refund(int size) {
    eager.refund(size);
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
    if (!link.commit() || hasUnsent()) {
      schedule();
    }
  }

  boolean isOpen() {
    return state == State.OPEN;
  }

  /** Does all that is due. Returns false if a track had no room, so that some of it remains. */
  boolean serve() {
    boolean done = true;
    if (railsChanged) {
      railsChanged = false;
      farewell.closeIfDue();
      rails.update();
      if (state == State.CONNECTING && rails.best() != null) {
        state = State.OPEN;
        context.watchers.opened(peer);
      }
      largeReceives.reconsider();
      // The last acknowledgement or grant may have been lost with a rail.
      link.ackAtOnce();
    }
    for (int i = 0; i < rails.all().size(); i++) {
      done &= link.greet(rails.all().get(i));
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
  public void received(ActiveRail rail, PacketBuffer buffer, int offset, int length) {
    if (state == State.CUT_OFF) {
      return;
    }
    try {
      link.accept(rail, buffer, offset, length);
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
      link.handedBack(buffer, offset, length);
    }
  }

  @Override
  public void closing(ActiveRail rail) {
    watchdog.forget(rail);
    resendsBeforeClosing = link.toResendCount();
    link.recall(rail);
    if (rail.peerGeneration != 0 && ending == null) {
      context.count(Counter.RAILS_CLOSED);
      if (!largeSends.isEmpty() || !largeReceives.isEmpty()) {
        context.count(Counter.CLOSED_ON_RENDEZVOUS);
      }
      send(Control.railClosed(rail.peerGeneration));
    }
  }

  @Override
  public void closed(ActiveRail rail) {
    largeSends.railClosed(rail);
    if (rail.peerGeneration != 0) {
      RailState last = rail.state("closed");
      context.observers.railClosed(
          peer, last.name(), last.packetsSent(), last.bytesSent(), rail.failure());
    }
    if (link.toResendCount() > resendsBeforeClosing) {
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
    return link.acknowledged();
  }

  @Override
  public void unreachable(String cause) {
    farewell.giveUp(cause);
  }
}
