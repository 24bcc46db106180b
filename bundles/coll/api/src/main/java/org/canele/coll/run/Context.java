package org.canele.coll.run;

import java.util.concurrent.atomic.AtomicLong;
import org.canele.CaneleException;
import org.canele.coll.spi.Collective;
import org.canele.core.engine.Client;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Steps;
import org.canele.core.engine.TagSpace;

/**
 * What all views of one group share: its channel, and the count of its calls. Any thread may call
 * any method.
 */
public final class Context {
  // One word, so that a call pays for one atomic update at each end: the number of the next call,
  // whether the group is closed, and the number of things that still need the channel.
  private static final long ONE_CALL = 1L << 32;
  private static final long CLOSED = 1L << 31;
  private static final long USERS = CLOSED - 1;

  final TagSpace space;
  final Steps steps;
  final int self;

  private final String name;
  private final int[] jobRanks;
  private final AtomicLong state = new AtomicLong();

  /** Opens the group's channel. The array must not change. */
  public Context(Engine engine, Client client, String name, int[] jobRanks) {
    try {
      this.space = client.own(engine.open(Collective.CHANNEL + "/" + name, Tags.CALL, false));
    } catch (IllegalStateException open) {
      throw new IllegalStateException(
          "rank " + engine.rank() + ": the group '" + name + "' is open, or has calls under way",
          open);
    }
    this.steps = engine.steps();
    this.self = engine.rank();
    this.name = name;
    this.jobRanks = jobRanks;
  }

  /** Returns the group's name. */
  public String name() {
    return name;
  }

  /** Returns the number that {@code member} has in the job. */
  public int jobRank(int member) {
    return jobRanks[member];
  }

  /** Returns the number of calls begun so far. */
  public long calls() {
    return state.get() >>> Integer.SIZE;
  }

  /** Counts a call, which must {@link #release}, and returns its part of a tag. */
  long begin() {
    long before = state.getAndAdd(ONE_CALL + 1);
    if ((before & CLOSED) != 0) {
      release();
      throw new CaneleException(
          CaneleException.Reason.CLOSED, "rank " + self + ": the group '" + name + "' is closed");
    }
    return before & Tags.CALL;
  }

  /** Keeps the channel open until one more {@link #release}. Only a call under way may ask. */
  void retain() {
    state.incrementAndGet();
  }

  void release() {
    closeIfUnused(state.decrementAndGet());
  }

  /** Refuses further calls, and closes the channel once none is under way. */
  public void close() {
    closeIfUnused(state.updateAndGet(before -> before | CLOSED));
  }

  private void closeIfUnused(long now) {
    if ((now & (CLOSED | USERS)) == CLOSED) {
      space.close();
    }
  }
}
