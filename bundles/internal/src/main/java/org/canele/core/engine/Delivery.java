package org.canele.core.engine;

import java.lang.foreign.MemorySegment;
import org.canele.CaneleException;
import org.canele.Request;
import org.jspecify.annotations.Nullable;
import org.osgi.annotation.versioning.ConsumerType;
import org.osgi.annotation.versioning.ProviderType;

/**
 * A message that an interface has put before this rank's receives, and whose bytes it gives later.
 * The engine holds only its first bytes, so the interface decides how much memory it takes. Any
 * thread may call any method.
 */
@ProviderType
public interface Delivery {
  /** Gives the whole message, which must stay as it is until {@link Listener#ended}. */
  void supply(MemorySegment message);

  /**
   * After {@link Listener#wanted}, receives a message straight into the memory of the receive that
   * has matched. The caller reads the outcome, and then calls {@link #finish} or tries again.
   */
  Request fetch(TagSpace space, int peer, long tag);

  /**
   * Ends the receive that has matched, or else withdraws the message. It does nothing to a delivery
   * that has ended.
   *
   * @param failure null if a {@link #fetch} has filled the receive
   */
  void finish(@Nullable CaneleException failure);

  /** Hears of a delivery, in steps. */
  @ConsumerType
  interface Listener {
    /** A receive has matched, and the message has not been supplied. */
    void wanted();

    /**
     * The message was received or withdrawn. The engine withdraws it as it shuts down, when a
     * client that had its channel open stops, and when the opening that it was meant for closes.
     */
    void ended();
  }
}
