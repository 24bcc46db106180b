package org.canele.rpc.spi;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.atomic.AtomicLong;
import org.canele.Request;
import org.canele.core.engine.Engine;
import org.canele.core.engine.ProviderSlot;
import org.canele.core.engine.ProviderSteps;
import org.canele.core.engine.TagSpace;

/**
 * The interface on one engine. Replies have one channel, which is served for as long as the engine
 * runs, so that a caller who has gone holds up no service. Any thread may use it.
 */
public final class Switchboard {
  /** The name of the replies' channel. */
  public static final String CHANNEL = "canele.rpc";

  /** The longest body or reply for which the library makes the buffer. */
  public static final int MOST_BUFFERED_BYTES = 64 << 20;

  public final Engine engine;
  public final TagSpace replies;

  /** The calls that wait for a reply, by id. Its monitor guards it. */
  public final Map<Long, Pending> calls = new HashMap<>();

  /** It starts at random, so that a reply to this rank's last incarnation matches nothing. */
  public final AtomicLong lastId = new AtomicLong(ThreadLocalRandom.current().nextLong(1L << 61));

  private final ProviderSteps<RpcProvider> provider;

  /** Opens the channel, and starts to serve it. */
  public Switchboard(Engine engine, ProviderSlot<RpcProvider> slot) {
    this.engine = engine;
    provider = new ProviderSteps<>(slot, engine.steps());
    replies = engine.open(CHANNEL, 0, true);
    replies.serve(0, true, claim -> tell(new Event.Replied(claim)));
  }

  /** Takes a call out of {@link #calls}, and tells whether it was still there. */
  public boolean take(Pending call) {
    synchronized (calls) {
      return calls.remove(call.id, call);
    }
  }

  /** Tells the provider of {@code event} once the requests have ended. */
  public void after(List<? extends Request> requests, Event event) {
    engine.steps().after(requests, () -> tell(event));
  }

  private void tell(Event event) {
    provider.perform(logic -> logic.handle(this, event));
  }
}
