package org.canele.coll.run;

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
  private volatile int edition;

  /** Has later calls planned by {@code provider}. */
  public synchronized void set(CollProvider provider) {
    slot.set(provider);
    edition = edition + 1;
  }

  /** Has later calls wait for another provider, unless one has already replaced this one. */
  public synchronized void clear(CollProvider provider) {
    slot.clear(provider);
    edition = edition + 1;
  }

  int edition() {
    return edition;
  }

  Plan plan(Membership members, Shape shape) {
    int before = edition;
    return new Plan(shape, before, slot.get().plan(members, shape));
  }
}
