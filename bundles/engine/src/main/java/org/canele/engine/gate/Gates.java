package org.canele.engine.gate;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.canele.CaneleException.Reason;
import org.canele.PeerListener;
import org.canele.core.engine.Engine.RailState;
import org.canele.core.engine.TagSpace;
import org.canele.engine.match.Arrival;
import org.canele.engine.match.Matcher;
import org.canele.engine.observe.Observers;
import org.canele.engine.rail.Advert;
import org.canele.engine.rail.RailSet;
import org.canele.engine.request.Failure;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/** The gates of an engine. Each is made on first use, and most operations here touch them all. */
public final class Gates {
  /** Enough to empty any driver's buffers, and a bound in case other peers keep talking. */
  private static final int LAST_POLLS = 1000;

  private static final long LONELY_NS = TimeUnit.SECONDS.toNanos(5);

  private final GateContext context;
  private final @Nullable Route[] routes;
  private final List<PeerGate> made = new ArrayList<>();

  private int endedPeers;

  /** As in the context, for the check that every call makes. */
  private boolean leaving;

  public Gates(GateContext context, int size) {
    this.context = context;

    routes = new Route[size];
    routes[context.rails.rank()] = new SelfGate(context);
    context.onPeerEnded = this::countEnded;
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

  /** Has a send to this rank arrive as {@code source}'s. */
  public void deliver(SendRequest send, int source) {
    ((SelfGate) to(send.peer())).submit(send, source);
  }

  /** Returns why nothing more can come from {@code source}, or null. */
  public @Nullable Failure ending(int source) {
    Route route = endedPeers == 0 || source == TagSpace.ANY_SOURCE ? null : routes[source];
    return route == null ? null : route.ending();
  }

  /** A receive waits for {@code source}, whose end must not go unnoticed. */
  public void awaits(int source) {
    if (source != TagSpace.ANY_SOURCE && to(source) instanceof PeerGate gate) {
      gate.rails.awaited();
    }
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
      endedPeers--;
      context.endWatchers.forEach(watcher -> watcher.restarted().accept(peer));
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

  /** Returns the sends on a channel that have not ended. */
  public List<SendRequest> waitingSends(TagSpace channel) {
    return Stream.concat(Stream.of(self()), made.stream())
        .flatMap(route -> route.waitingSends().stream())
        .filter(send -> send.isFrom(channel))
        .toList();
  }

  Route self() {
    return to(context.rails.rank());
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
    return made.stream().allMatch(gate -> gate.farewell.isFlushed());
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

  public boolean isLeaving() {
    return leaving;
  }

  public boolean areFinished() {
    return made.stream().allMatch(gate -> gate.farewell.isFinished());
  }

  /** Fails what is unfinished and closes every rail. */
  public void stop() {
    for (PeerGate gate : made) {
      if (gate.rails.isInUse() && !gate.farewell.isCutOff()) {
        gate.rails.advertise(true);
      }
      gate.farewell.cutOff(new Failure(Reason.CLOSED, "the engine shut down before it had ended"));
    }
    context.agenda.serveAll();
  }

  private void countEnded() {
    if (++endedPeers == routes.length - 1) {
      watchForLonelyReceive();
    }
  }

  /**
   * Such a receive is no error, as another thread may yet send to its own rank. It is likely one.
   */
  private void watchForLonelyReceive() {
    if (context.leaving) {
      return;
    }
    Runnable look =
        () -> {
          if (endedPeers < routes.length - 1) {
            return;
          }
          if (context.channels.waitingReceives().stream()
              .anyMatch(receive -> receive.source() == TagSpace.ANY_SOURCE)) {
            context
                .rails
                .threads()
                .warn("a receive from any rank is waiting, but all other ranks have ended");
          } else {
            watchForLonelyReceive();
          }
        };
    var _ = context.rails.mailbox().postAfter(LONELY_NS, look);
  }
}
