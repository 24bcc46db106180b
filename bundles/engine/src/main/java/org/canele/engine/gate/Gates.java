package org.canele.engine.gate;

import java.util.ArrayList;
import java.util.List;
import java.util.function.BooleanSupplier;
import org.canele.CaneleException.Reason;
import org.canele.PeerListener;
import org.canele.core.engine.Engine.RailState;
import org.canele.engine.match.Arrival;
import org.canele.engine.match.Matcher;
import org.canele.engine.observe.Observers;
import org.canele.engine.rail.Advert;
import org.canele.engine.rail.RailSet;
import org.canele.engine.request.Failure;
import org.canele.engine.request.Seeker;
import org.jspecify.annotations.Nullable;

/** The gates of an engine. Each is made on first use, and most operations here touch them all. */
public final class Gates {
  /** Enough to empty any driver's buffers, and a bound in case other peers keep talking. */
  private static final int LAST_POLLS = 20_000;

  private final GateContext context;
  private final @Nullable Route[] routes;
  private final List<PeerGate> made = new ArrayList<>();

  /** Whether the engine has started to shut down. */
  public boolean leaving;

  public Gates(GateContext context, int size) {
    this.context = context;

    routes = new Route[size];
    routes[context.rails.rank()] = new SelfGate(context);
  }

  public Route to(int rank) {
    Route route = routes[rank];
    if (route == null) {
      PeerGate gate = new PeerGate(context, rank);
      made.add(gate);
      routes[rank] = gate;
      return gate;
    }
    return route;
  }

  public Observers observers() {
    return context.observers;
  }

  /** Returns the gate to a source, or null if it has none or is a wildcard. */
  @Nullable PeerGate existing(int source) {
    return source >= 0 && routes[source] instanceof PeerGate gate ? gate : null;
  }

  /** Tells whether no more messages can come from {@code rank}, apart from this rank's own. */
  boolean hasSentAll(int rank) {
    return rank == context.rails.rank()
        || (routes[rank] instanceof PeerGate gate && gate.farewell.hasSentAll());
  }

  /** Has a seeker for any source, which found nothing here, look among withheld messages. */
  public void search(Seeker seeker, Matcher matcher) {
    if (!context.withholding.isEmpty()) {
      context.withholding.forEach(gate -> gate.search.add(seeker, matcher));
    }
  }

  /** Tells whether some peer has yet to answer {@link #search}. */
  public boolean isSearching(Seeker seeker) {
    for (PeerGate gate : context.withholding) {
      if (gate.search.isUnanswered(seeker)) {
        return true;
      }
    }
    return false;
  }

  public RailSet railsTo(int peer) {
    return ((PeerGate) to(peer)).rails;
  }

  /** Connects to {@code peer}, and returns what tells any thread whether a rail shares memory. */
  public BooleanSupplier sharingMemory(int peer) {
    if (to(peer) instanceof PeerGate gate) {
      gate.rails.use();
      return gate.rails::sharesMemory;
    }
    return () -> true;
  }

  public List<RailSet> allRails() {
    return made.stream().map(gate -> gate.rails).toList();
  }

  public List<RailState> railStates(int peer) {
    return routes[peer] instanceof PeerGate gate ? gate.rails.states() : List.of();
  }

  public void advertised(int peer, Advert advert) {
    PeerGate gate = (PeerGate) to(peer);
    long known = gate.rails.peerIncarnation();
    if (advert.stopped()) {
      ended(peer, "has finished");
    } else if (known == advert.incarnation() || (known == 0 && gate.ending == null)) {
      gate.rails.advertised(advert);
    } else {
      // Another engine has the rank now, or the first has come after it was given up.
      ended(peer, "has restarted");
      context.agenda.sendDue();
      made.remove(gate);
      routes[peer] = null;
      context.endWatchers.forEach(watcher -> watcher.restarted.accept(peer));
      railsTo(peer).advertised(advert);
    }
  }

  /** Tells {@code listener} of the open gates and of changes, and connects to every peer. */
  public void watch(PeerListener listener) {
    context.watchers.add(
        listener, made.stream().filter(PeerGate::isOpen).map(gate -> gate.peer).toList());
    for (int rank = 0; rank < routes.length; rank++) {
      if (to(rank) instanceof PeerGate gate) {
        gate.rails.use();
      }
    }
  }

  public void unwatch(PeerListener listener) {
    context.watchers.remove(listener);
  }

  SelfGate self() {
    return (SelfGate) to(context.rails.rank());
  }

  List<PeerGate> peers() {
    return made;
  }

  public void ended(int peer, String cause) {
    // What the peer sent before it ended still counts.
    for (int i = 0; i < LAST_POLLS && context.rails.endpoints().poll() > 0; i++) {
      context.agenda.sendDue();
    }
    if (to(peer) instanceof PeerGate gate) {
      gate.farewell.cutOff(cause);
    }
  }

  public void preferRail(@Nullable String name) {
    context.rails.endpoints().prefer(name);
    made.forEach(PeerGate::railsChanged);
  }

  public void strategyChanged() {
    for (PeerGate gate : made) {
      gate.largeReceives.reconsider();
      gate.schedule();
    }
  }

  public void startFlush() {
    made.forEach(gate -> gate.farewell.startFlush());
  }

  public boolean areFlushed() {
    return !isSearching() && made.stream().allMatch(gate -> gate.farewell.isFlushed());
  }

  /** Tells whether any receive waits for a peer to look among the messages that it withholds. */
  public boolean isSearching() {
    return context.withholding.stream().anyMatch(gate -> gate.search.isAsking());
  }

  /** Gives up on receiving, and has each gate say goodbye when its transfers have ended. */
  public void startLeaving() {
    leaving = true;
    context.leaving = true;
    Failure closed = new Failure(Reason.CLOSED, "the engine has shut down");
    context.channels.waitingReceives().forEach(receive -> receive.abandon(closed));
    context.channels.waitingMessages().forEach(Arrival::refuse);
    context.channels.all().forEach(Matcher::endServices);
    for (PeerGate gate : made) {
      gate.largeSends.awaitOffers();
      gate.largeReceives.refuseWaiting();
      gate.schedule();
    }
  }

  public void leaveMemberChannels() {
    context.leftMemberChannels = true;
  }

  public boolean areFinished() {
    return made.stream().allMatch(gate -> gate.farewell.isFinished());
  }

  /** Fails what is unfinished and closes every rail. */
  public void stop() {
    tellOfStop();
    giveUpAll(new Failure(Reason.CLOSED, "the engine shut down before it had ended"));
  }

  /** Tells the peers over the control link, which needs no rail. */
  public void tellOfStop() {
    for (PeerGate gate : made) {
      if (gate.rails.isInUse() && gate.state != PeerGate.State.CUT_OFF) {
        gate.rails.advertise(true);
      }
    }
  }

  /** Fails all that waits in an engine that has failed. */
  public void abort(Failure why) {
    context.channels.waitingReceives().forEach(receive -> receive.abandon(why));
    self().waitingSends().forEach(send -> SelfGate.fail(send, why));
    giveUpAll(why);
  }

  private void giveUpAll(Failure why) {
    made.forEach(gate -> gate.farewell.giveUp(why));
    context.agenda.serveAll();
  }
}
