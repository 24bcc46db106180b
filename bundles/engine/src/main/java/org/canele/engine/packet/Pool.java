package org.canele.engine.packet;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Function;

/** Wrappers of one kind. It grows with demand, and keeps a bounded number of spares. */
final class Pool<W extends Wrapper> {
  private static final int MAX_SPARES = 64;

  private final Function<Pool<W>, W> factory;
  private final List<Wrapper> all = new ArrayList<>();

  /** A stack, so that the next wrapper is the one still in the cache. */
  private final Wrapper[] spares = new Wrapper[MAX_SPARES];

  private int spareCount;

  Pool(Function<Pool<W>, W> factory) {
    this.factory = factory;
  }

  @SuppressWarnings("unchecked") // Only the factory's wrappers come back.
  W take(Holder holder) {
    W wrapper = spareCount > 0 ? (W) spares[--spareCount] : create();
    wrapper.retain(holder);
    return wrapper;
  }

  private W create() {
    W wrapper = factory.apply(this);
    wrapper.slot = all.size();
    all.add(wrapper);
    return wrapper;
  }

  void recycle(Wrapper wrapper) {
    if (spareCount < MAX_SPARES) {
      spares[spareCount++] = wrapper;
      return;
    }
    Wrapper last = all.getLast();
    last.slot = wrapper.slot;
    all.set(last.slot, last);
    all.removeLast();
  }

  int liveCount() {
    return all.size() - spareCount;
  }

  void addLiveTo(List<Wrapper> live) {
    all.stream().filter(Wrapper::isLive).forEach(live::add);
  }
}
