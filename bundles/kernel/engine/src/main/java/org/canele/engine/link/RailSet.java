package org.canele.engine.link;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.canele.core.control.Advert;
import org.canele.core.driver.Profile.Capability;
import org.canele.core.driver.Rail;
import org.canele.core.engine.Engine.RailState;
import org.canele.engine.EngineContext;
import org.jspecify.annotations.Nullable;

/**
 * The rails of one gate. From its first use on, it keeps one rail for each endpoint name that both
 * ends have. The lower rank dials, so two attempts never cross.
 */
public final class RailSet {
  /** The rail for packets. It may have failed since the last {@link #update}. */
  public @Nullable ActiveRail best;

  /** The rails that are up, lowest latency first. */
  public List<ActiveRail> up = List.of();

  /** The id of the peer's engine, or 0 until it has been heard from. */
  public long peerIncarnation;

  public boolean inUse;

  /** The packet whose acknowledgement ends all need for a rail, as that of a goodbye does. */
  public long lastPacket = Long.MAX_VALUE;

  /** It may be read without the lock. */
  public volatile boolean sharesMemory;

  /** The rails that are up, and those that still wait for the peer's first packet. */
  final List<ActiveRail> all = new ArrayList<>();

  private final EngineContext context;
  final int peer;
  private final Link link;
  public final Liveness liveness;

  private final Map<Port, Dial> dials = new HashMap<>();
  private final Map<String, String> lastFailures = new TreeMap<>();

  private @Nullable Map<String, String> peerAddresses;

  private int lastGeneration;

  private boolean watched;

  private boolean closed;
  private boolean stopped;

  public RailSet(EngineContext context, int peer, Link link) {
    this.context = context;
    this.peer = peer;
    this.link = link;
    liveness = new Liveness(context, link);
  }

  public @Nullable ActiveRail byGeneration(int generation) {
    for (int i = 0; i < all.size(); i++) {
      if (all.get(i).generation == generation) {
        return all.get(i);
      }
    }
    return null;
  }

  /** Starts to connect, unless that has begun. */
  public void use() {
    if (!inUse && !closed) {
      inUse = true;
      portsChanged();
      watch();
    }
  }

  /** Makes sure that the peer's end is noticed, even with no rail to it. */
  public void watch() {
    if (!watched && !closed) {
      watched = true;
      liveness.watchHost();
      if (context.control.needsProbing()) {
        use();
      }
    }
  }

  public void advertised(Advert advert) {
    peerIncarnation = advert.incarnation();
    peerAddresses = advert.addresses();
    for (ActiveRail rail : all) {
      if (advert.hasClosed(rail.peerGeneration)) {
        closedByPeer(rail.generation);
      }
    }
    if (advert.givenUp() == context.incarnation) {
      String reasons = missing().isEmpty() ? "" : ": " + liveness.reasonsForNoRail();
      link.owner.giveUp("has given this rank up" + reasons);
      return;
    }
    liveness.answered();

    if (advert.asks() && (inUse || closed)) {
      advertise(false);
    }
    use();
    link.railsChanged();
  }

  /** Brings a rail up, unless it was made for an earlier incarnation of either engine. */
  public boolean greeted(ActiveRail rail, int generation, long from, long to) {
    if (generation == 0
        || (to != 0 && to != context.incarnation)
        || (peerIncarnation != 0 && from != peerIncarnation)) {
      rail.failed("one of its ends has restarted");
      return false;
    }
    peerIncarnation = from;
    rail.peerGeneration = generation;
    link.railsChanged();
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
    link.owner.giveUp(cause);
  }

  private void advertise(boolean asks, boolean givesUp) {
    Set<Integer> open = new HashSet<>();
    all.forEach(rail -> open.add(rail.generation));
    Map<String, String> addresses = context.endpoints.addresses();
    long givenUp = givesUp ? peerIncarnation : 0;
    Advert advert =
        new Advert(context.incarnation, addresses, lastGeneration, open, stopped, asks, givenUp);
    context.control.advertise(peer, advert.entries());
  }

  /** Closes the rails that have failed, chooses the best of the rest, and dials what is missing. */
  public void update() {
    for (ActiveRail rail : List.copyOf(all)) {
      if (rail.port.closed) {
        rail.failed("the driver was stopped");
      }
    }
    boolean mayGoUnnoticed = false;
    // Closing one rail can fail another, if both carry pieces of a message that has failed.
    for (ActiveRail failed = firstFailed(); failed != null; failed = firstFailed()) {
      all.remove(failed);
      failed.close(context);
      noteFailure(failed.name(), requireNonNull(failed.failure));
      mayGoUnnoticed |= failed.needsAcks || all.isEmpty();
    }
    if (mayGoUnnoticed && isWanted()) {
      // The peer may never see the close, and may be the one that has to dial again. If the peer
      // has died, the control link finds that out as it sends this advert.
      advertise(false);
    }

    up =
        all.stream()
            .filter(rail -> rail.peerGeneration != 0)
            .sorted((a, b) -> Long.compare(cost(a), cost(b)))
            .toList();
    if (best != null) {
      best.port.users--;
    }
    best = up.isEmpty() ? null : up.getFirst();
    link.use(best);
    sharesMemory = best != null && best.has(Capability.SHARES_MEMORY);
    if (best != null) {
      best.port.users++;
      warnOfWhatPeerLacks(best);
    }
    if (differsFromPeer() && isWanted()) {
      context.endpoints.reportTooFew();
    }
    updateDials();
    liveness.setWithoutRail(inUse && !closed && best == null);
  }

  /** Compares the endpoint names. An engine with none is ignored, as it may still be starting. */
  private boolean differsFromPeer() {
    Set<String> own = context.endpoints.addresses().keySet();
    return peerAddresses != null
        && !peerAddresses.isEmpty()
        && !own.isEmpty()
        && !own.equals(peerAddresses.keySet());
  }

  private long cost(ActiveRail rail) {
    return rail.name().equals(context.endpoints.preferred) ? -1 : rail.profile().latencyNs();
  }

  public void close() {
    closed = true;
    if (liveness.close() && !inUse) {
      // If the peer restarts, the control link gives it this advert. Its answer opens a new gate.
      advertise(false);
    }
    all.forEach(rail -> rail.failed("the gate has closed"));
    update();
  }

  public List<RailState> states() {
    return up.stream().map(rail -> rail.state(choice(rail))).toList();
  }

  private void warnOfWhatPeerLacks(ActiveRail inUse) {
    for (Port port : context.endpoints.ports) {
      if (isWanted()
          && port.profile.capabilities().contains(Capability.EXPECTED_EVERYWHERE)
          && port.profile.latencyNs() < inUse.profile().latencyNs()
          && peerAddresses != null
          && !peerAddresses.containsKey(port.name)) {
        context.threads.warnOncePerMachine(
            "lacks " + port.name,
            "using %s to rank %d, which has no %s; see 'canele info' there"
                .formatted(inUse.name(), peer, port.name));
      }
    }
  }

  private String choice(ActiveRail rail) {
    if (cost(rail) < 0) {
      return "carries packets: preferred by name";
    }
    String latency = " latency (" + rail.profile().latencyNs() + " ns)";
    if (!rail.equals(best)) {
      return "stands by: higher" + latency;
    }
    return up.size() == 1 ? "carries packets: the only rail" : "carries packets: lowest" + latency;
  }

  /** Returns why there is no working rail, for each endpoint of either rank that has none. */
  public Map<String, String> missing() {
    Map<String, String> own = context.endpoints.addresses();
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
    for (Port port : context.endpoints.ports) {
      if (!mayReach(port)) {
        reasons.put(port.name, "the peer is on another host");
      }
    }
    up.forEach(rail -> reasons.remove(rail.name()));
    return reasons;
  }

  public void portsChanged() {
    if (inUse && !closed) {
      advertise(false);
      update();
      link.railsChanged();
    }
  }

  void connected(Port port, Rail rail) {
    dials.remove(port);
    if (closed || port.closed) {
      rail.close();
      return;
    }
    use();
    for (ActiveRail old : all) {
      if (old.port.equals(port)) {
        old.failed("the peer has dialled again");
      }
    }
    ActiveRail active = new ActiveRail(port, rail, ++lastGeneration, link, context.wrappers);
    all.add(active);
    active.start();
    link.railsChanged();
  }

  /** Restarts the dials, whose backoff has grown long while the peer did not answer. */
  void dialAfresh() {
    dials.values().forEach(Dial::cancel);
    dials.clear();
    updateDials();
  }

  void noteFailure(String name, String reason) {
    lastFailures.put(name, reason);
    if (isWanted()) {
      context.endpoints.reportTooFew();
    }
  }

  boolean isWanted() {
    return !closed && link.acknowledged < lastPacket;
  }

  private @Nullable ActiveRail firstFailed() {
    return all.stream().filter(rail -> rail.failure != null).findFirst().orElse(null);
  }

  private void updateDials() {
    Map<String, String> targets =
        closed || peerAddresses == null || peer < context.rank ? Map.of() : peerAddresses;
    for (Port port : List.copyOf(dials.keySet())) {
      Dial dial = dials.get(port);
      if (dial != null && (port.closed || !dial.address.equals(targets.get(port.name)))) {
        dial.cancel();
        dials.remove(port);
      }
    }
    for (Port port : context.endpoints.ports) {
      String address = targets.get(port.name);
      if (address != null
          && mayReach(port)
          && port.endpoint.reaches(address)
          && !dials.containsKey(port)
          && all.stream().noneMatch(rail -> rail.port.equals(port))) {
        Dial dial = new Dial(context, this, port, address);
        dials.put(port, dial);
        dial.attempt();
      }
    }
  }

  private boolean mayReach(Port port) {
    return context.job.isLocal(peer)
        || !port.profile.capabilities().contains(Capability.SHARES_MEMORY);
  }
}
