package org.canele.onesided.spi;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.canele.Request;
import org.canele.core.engine.Engine;
import org.canele.core.engine.ProviderSlot;
import org.canele.core.engine.ProviderSteps;
import org.canele.core.engine.TagSpace;
import org.canele.onesided.QueueEntry;
import org.canele.reduce.combine.Combiner;
import org.jspecify.annotations.Nullable;

/**
 * The interface on one engine: one channel, which all domains share. It is served for as long as
 * the engine runs, so that an operation on something that has closed is refused and not ignored.
 * Any thread may use what is not marked as the steps' own.
 */
public final class Station {
  /** The name of the channel. */
  public static final String CHANNEL = "canele.onesided";

  public final Engine engine;
  public final TagSpace space;
  public final Map<Long, Exposure> regions = new ConcurrentHashMap<>();
  public final Map<QueueAddress, Mailbox<QueueEntry>> queues = new ConcurrentHashMap<>();

  /** The steps' own. */
  public final Map<Integer, Inbound> origins = new HashMap<>();

  /** The steps' own. */
  public final Combiner combiner = new Combiner();

  private final AtomicReferenceArray<@Nullable Outbound> links;
  private final ProviderSteps<OneSidedProvider> provider;

  /** Opens the channel, and starts to serve it. */
  public Station(Engine engine, ProviderSlot<OneSidedProvider> slot) {
    this.engine = engine;
    links = new AtomicReferenceArray<>(engine.size());
    provider = new ProviderSteps<>(slot, engine.steps());
    space = engine.open(CHANNEL, 0, false);
    space.serve(0, true, claim -> tell(new Event.Arrived(claim)));
  }

  /**
   * Returns the link to {@code peer}.
   *
   * @throws IllegalArgumentException if the job has no such rank
   */
  public Outbound link(int peer) {
    if (peer < 0 || peer >= links.length()) {
      throw new IllegalArgumentException(
          "rank "
              + engine.rank()
              + ": cannot reach rank "
              + peer
              + ": the job has ranks 0 to "
              + (links.length() - 1));
    }
    if (links.get(peer) == null) {
      links.compareAndSet(peer, null, new Outbound(this, peer));
    }
    return requireNonNull(links.get(peer));
  }

  /** Returns the links on which operations are pending. */
  public List<Outbound> busyLinks() {
    List<Outbound> busy = new ArrayList<>();
    for (int peer = 0; peer < links.length(); peer++) {
      Outbound link = links.get(peer);
      if (link != null && !link.isIdle()) {
        busy.add(link);
      }
    }
    return busy;
  }

  /** Tells the provider of {@code event} once the requests have ended, after what is due now. */
  public void after(List<? extends Request> requests, Event event) {
    engine.steps().after(requests, () -> tell(event));
  }

  private void tell(Event event) {
    provider.perform(logic -> logic.handle(this, event));
  }
}
