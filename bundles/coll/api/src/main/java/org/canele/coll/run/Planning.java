package org.canele.coll.run;

import java.util.concurrent.atomic.AtomicInteger;
import org.canele.coll.spi.CollProvider;
import org.canele.coll.spi.Membership;
import org.canele.coll.spi.Shape;
import org.canele.core.engine.ProviderSlot;

/**
 * The provider of the moment. Plans remember its edition and not itself, so that they neither
 * outlast it nor keep its classes. Any thread may call any method.
 */
public final class Planning {
  private final ProviderSlot<CollProvider> slot = new ProviderSlot<>("coll");
  private final AtomicInteger edition = new AtomicInteger();

  /** Has later calls planned by {@code provider}. */
  public void set(CollProvider provider) {
    slot.set(provider);
    edition.incrementAndGet();
  }

  /** Has later calls wait for another provider, unless one has already replaced this one. */
  public void clear(CollProvider provider) {
    slot.clear(provider);
    edition.incrementAndGet();
  }

  /** Returns the slot, for those who wait for a provider. */
  public ProviderSlot<?> slot() {
    return slot;
  }

  int edition() {
    return edition.get();
  }

  Plan plan(Membership members, Shape shape) {
    int before = edition.get();
    return new Plan(shape, before, slot.get().plan(members, shape));
  }
}
