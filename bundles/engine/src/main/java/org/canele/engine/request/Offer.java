package org.canele.engine.request;

import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.VarHandle;
import org.jspecify.annotations.Nullable;

/**
 * The sender's side of a message that its receiver may fetch by itself. Such a receiver clears the
 * flag and says nothing, unless it has been asked to: a flag wakes nobody.
 */
public final class Offer {
  /**
   * Where the message lies.
   *
   * @param block the id of a block of the sender's
   */
  public record Place(long block, long offset, long flagOffset) {
    public void clearFlagIn(MemorySegment memory) {
      FLAG.setRelease(memory, flagOffset, 0);
    }
  }

  /** The rendezvous that has announced the message. */
  public interface Announced {
    void fetched();

    void askToBeTold();
  }

  private static final VarHandle FLAG = ValueLayout.JAVA_INT.varHandle();

  private final Place place;
  private final MemorySegment block;
  private @Nullable Announced announced;
  private boolean awaited;
  private boolean asked;

  public Offer(Place place, MemorySegment block) {
    this.place = place;
    this.block = block;
    if ((int) FLAG.getAcquire(block, place.flagOffset()) == 0) {
      throw new IllegalArgumentException("the flag of an offer must be set");
    }
  }

  public Place place() {
    return place;
  }

  public void announcedBy(Announced rendezvous, boolean waiting) {
    announced = rendezvous;
    look(waiting);
  }

  /** Ends the send if the flag is clear; otherwise sees to it that a waiter will be woken. */
  public void look(boolean waiting) {
    awaited |= waiting;
    if (announced != null && isFetched()) {
      announced.fetched();
    } else if (announced != null && awaited && !asked) {
      asked = true;
      announced.askToBeTold();
    }
  }

  public boolean isFetched() {
    try {
      return (int) FLAG.getAcquire(block, place.flagOffset()) == 0;
    } catch (IllegalStateException blockClosed) {
      return false;
    }
  }

  /** Does for a receiver what it could not do by itself. */
  void clearFlag() {
    try {
      place.clearFlagIn(block);
    } catch (IllegalStateException blockClosed) {
      // Nobody will look.
    }
  }
}
