package org.canele.engine.rail;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.canele.core.driver.Profile.Capability;
import org.canele.core.driver.Rail;
import org.canele.core.engine.Engine.RailState;
import org.jspecify.annotations.Nullable;

/**
 * The rails of one gate. From its first use on, it keeps one rail for each endpoint name that both
 * ends have. The lower rank dials, so two attempts never cross.
 */
public final class RailSet {

  private final RailContext context;
  private final int peer;
  private final RailEvents gate;
  private final Liveness liveness;
  private final List<ActiveRail> all = new ArrayList<>();
  private final Map<Port, Dial> dials = new HashMap<>();
  private final Map<String, String> lastFailures = new TreeMap<>();

  private List<ActiveRail> up = List.of();
  private @Nullable ActiveRail best;
  private @Nullable Map<String, String> peerAddresses;
  private long peerIncarnation;

  private int lastGeneration;
  private boolean inUse;
  private boolean watched;
  private boolean wanted = true;
  private boolean closed;
  private boolean stopped;
  private volatile boolean sharesMemory;

  public RailSet(RailContext context, int peer, RailEvents gate) {
    this.context = context;
    this.peer = peer;
    this.gate = gate;
    liveness = new Liveness(context, peer, this, gate);
  }

  /** Returns the rail for packets. It may have failed since the last {@link #update}. */
  public @Nullable ActiveRail best() {
    return best;
  }

  /** Returns the rails that are up, lowest latency first. */
  public List<ActiveRail> up() {
    return up;
  }

  /** Returns those rails, and the ones that still wait for the peer's first packet. */
  public List<ActiveRail> all() {
    return all;
  }

  public @Nullable ActiveRail byGeneration(int generation) {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).generation() == generation) {
        return all.get(i);
      }
    }
    return null;
  }

  /** May be called without the lock. */
  public boolean sharesMemory() {
    return sharesMemory;
  }

  public boolean isInUse() {
    return inUse;
  }

  /** Starts to connect, unless that has begun. */
  public void use() {
    if (!inUse && !closed) {
      inUse = true;
      portsChanged();
      watch();
    }
  }

  /** Sees to it that the peer's end is noticed, even with no rail to it. */
  public void watch() {
    if (!watched && !closed) {
      watched = true;
      liveness.watchHost();
      if (context.link().needsProbing()) {
        use();
      }
    }
  }

  /** Adverts cannot pass between the ranks, for a reason that waiting may not mend. */
  public void obstructed(String reason) {
    liveness.obstructed(reason);
  }

  /** Returns the id of the peer's engine, or 0 until it has been heard from. */
  public long peerIncarnation() {
    return peerIncarnation;
  }

  public void advertised(Advert advert) {
    peerIncarnation = advert.incarnation();
    peerAddresses = advert.addresses();
    for (ActiveRail rail : all) {
      if (advert.hasClosed(rail.peerGeneration)) {
        closedByPeer(rail.generation());
      }
    }
    if (advert.givenUp() == context.incarnation()) {
      gate.unreachable("has given this rank up");
      return;
    }
    liveness.answered();

    if (advert.asks() && (inUse || closed)) {
      advertise(false);
    }
    use();
    gate.railsChanged();
  }

  /** Brings a rail up, unless it was made for an earlier life of either engine. */
  public boolean greeted(ActiveRail rail, int generation, long from, long to) {
    if (generation == 0
        || (to != 0 && to != context.incarnation())
        || (peerIncarnation != 0 && from != peerIncarnation)) {
      rail.failed("one of its ends has restarted");
      return false;
    }
    peerIncarnation = from;
    rail.heard(generation);
    return true;
  }

  public void closedByPeer(int generation) {
    ActiveRail rail = byGeneration(generation);
    if (rail != null) {
      rail.failed("the peer has closed the rail");
    }
  }

  /** Tells the peer where this engine can be reached, or that it has stopped. */
  public void advertise(boolean hasStopped) {
    stopped |= hasStopped;
    advertise(false, closed);
  }

  /** Asks the peer's engine to show that it runs. */
  void ask() {
    advertise(true, false);
  }

  /** Ends the gate. The peer is told, since it would wait without limit for a rank that lives. */
  void giveUp(String cause) {
    advertise(false, true);
    gate.unreachable(cause);
  }

  private void advertise(boolean asks, boolean givesUp) {
    Set<Integer> open = new HashSet<>();
    all.forEach(rail -> open.add(rail.generation()));
    Map<String, String> addresses = context.endpoints().addresses();
    long givenUp = givesUp ? peerIncarnation : 0;
    Advert advert =
        new Advert(context.incarnation(), addresses, lastGeneration, open, stopped, asks, givenUp);
    context.link().advertise(peer, advert.entries());
  }

  /** The peer is leaving, so a rail that cannot be made is no news. */
  public void expectEnd() {
    wanted = false;
  }

  /** Closes the rails that have failed, chooses the best of the rest, and dials what is missing. */
  public void update() {
    for (ActiveRail rail : List.copyOf(all)) {
      if (rail.port().isClosed()) {
        rail.failed("the driver was stopped");
      }
    }
    boolean mayGoUnnoticed = false;
    // Closing one rail can fail another: the two may carry pieces of one doomed message.
    for (ActiveRail failed = firstFailed(); failed != null; failed = firstFailed()) {
      all.remove(failed);
      noteFailure(failed.name(), failed.close());
      mayGoUnnoticed |= failed.lossy || all.isEmpty();
    }
    if (mayGoUnnoticed && wanted && !closed) {
      // The network may swallow the closing, and the peer may be the one that has to dial again.
      // If the peer has died, the control link finds out by trying to tell it.
      advertise(false);
    }

    up = all.stream().filter(rail -> rail.peerGeneration != 0).sorted(this::compare).toList();
    if (best != null) {
      best.port().addUsers(-1);
    }
    best = up.isEmpty() ? null : up.getFirst();
    gate.chosen(best);
    sharesMemory = best != null && best.has(Capability.SHARES_MEMORY);
    if (best != null) {
      best.port().addUsers(1);
      warnOfWhatPeerLacks(best);
    }
    if (differsFromPeer()) {
      needAnotherDriver();
    }
    updateDials();
    liveness.setWithoutRail(inUse && !closed && best == null);
  }

  /** An engine with no endpoint at all may only be starting. */
  private boolean differsFromPeer() {
    Set<String> own = context.endpoints().addresses().keySet();
    return peerAddresses != null
        && !peerAddresses.isEmpty()
        && !own.isEmpty()
        && !own.equals(peerAddresses.keySet());
  }

  private int compare(ActiveRail one, ActiveRail other) {
    int preferred =
        Boolean.compare(
            context.endpoints().isPreferred(other), context.endpoints().isPreferred(one));
    return preferred != 0
        ? preferred
        : Long.compare(one.profile().latencyNs(), other.profile().latencyNs());
  }

  /** Closes every rail, for good. */
  public void close() {
    closed = true;
    if (liveness.close() && !inUse) {
      // The link hands this to the peer's successor, whose answer opens a new gate.
      advertise(false);
    }
    all.forEach(rail -> rail.failed("the gate has closed"));
    update();
  }

  public List<RailState> states() {
    return up.stream().map(rail -> rail.state(choice(rail))).toList();
  }

  private void warnOfWhatPeerLacks(ActiveRail inUse) {
    for (Port port : context.endpoints().all()) {
      if (wanted
          && port.profile().capabilities().contains(Capability.EXPECTED_EVERYWHERE)
          && port.profile().latencyNs() < inUse.profile().latencyNs()
          && peerAddresses != null
          && !peerAddresses.containsKey(port.name())) {
        context
            .threads()
            .warnOncePerMachine(
                "lacks " + port.name(),
                "using %s to rank %d, which has no %s; see 'canele info' there"
                    .formatted(inUse.name(), peer, port.name()));
      }
    }
  }

  private String choice(ActiveRail rail) {
    if (context.endpoints().isPreferred(rail)) {
      return "carries packets: preferred by name";
    }
    String latency = " latency (" + rail.profile().latencyNs() + " ns)";
    if (!rail.equals(best)) {
      return "stands by: higher" + latency;
    }
    return up.size() == 1 ? "carries packets: the only rail" : "carries packets: lowest" + latency;
  }

  /** Says of each endpoint that either rank has, and that has no working rail, why not. */
  public Map<String, String> missing() {
    Map<String, String> own = context.endpoints().addresses();
    Map<String, String> reasons = new TreeMap<>();
    if (closed) {
      return reasons;
    }
    if (peerAddresses != null) {
      peerAddresses.keySet().forEach(name -> reasons.put(name, "this rank does not have it"));
    }
    for (String name : own.keySet()) {
      reasons.put(
          name,
          peerAddresses == null
              ? "the peer has not answered, and may not have started Canele"
              : peerAddresses.containsKey(name)
                  ? lastFailures.getOrDefault(name, "connecting")
                  : "the peer does not have it");
    }
    for (Port port : context.endpoints().all()) {
      if (!mayReach(port)) {
        reasons.put(port.name(), "the peer is on another host");
      }
    }
    up.forEach(rail -> reasons.remove(rail.name()));
    return reasons;
  }

  void portsChanged() {
    if (inUse && !closed) {
      advertise(false);
      update();
      gate.railsChanged();
    }
  }

  void connected(Port port, Rail rail) {
    dials.remove(port);
    if (closed || port.isClosed()) {
      rail.close();
      return;
    }
    use();
    for (ActiveRail old : all) {
      if (old.port().equals(port)) {
        old.failed("the peer has dialled again");
      }
    }
    ActiveRail active = new ActiveRail(port, rail, ++lastGeneration, gate, context.wrappers());
    all.add(active);
    active.start();
    gate.railsChanged();
  }

  /** Drops the attempts that were made while the peer did not answer, and their long pauses. */
  void dialAfresh() {
    dials.values().forEach(Dial::cancel);
    dials.clear();
    updateDials();
  }

  boolean isWanted() {
    return wanted;
  }

  void noteFailure(String name, String reason) {
    lastFailures.put(name, reason);
    needAnotherDriver();
  }

  private void needAnotherDriver() {
    if (wanted && !closed) {
      context.endpoints().areTooFew();
    }
  }

  private @Nullable ActiveRail firstFailed() {
    return all.stream().filter(ActiveRail::hasFailed).findFirst().orElse(null);
  }

  private void updateDials() {
    Map<String, String> targets =
        closed || peerAddresses == null || peer < context.rank() ? Map.of() : peerAddresses;
    for (Port port : List.copyOf(dials.keySet())) {
      Dial dial = dials.get(port);
      if (dial != null && (port.isClosed() || !dial.address().equals(targets.get(port.name())))) {
        dial.cancel();
        dials.remove(port);
      }
    }
    for (Port port : context.endpoints().all()) {
      String address = targets.get(port.name());
      if (address != null
          && mayReach(port)
          && !dials.containsKey(port)
          && all.stream().noneMatch(rail -> rail.port().equals(port))) {
        Dial dial = new Dial(context, this, peer, port, address);
        dials.put(port, dial);
        dial.attempt();
      }
    }
  }

  private boolean mayReach(Port port) {
    return context.link().job().isLocal(peer)
        || !port.profile().capabilities().contains(Capability.SHARES_MEMORY);
  }
}
