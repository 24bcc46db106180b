package org.canele.core.driver;

import java.lang.foreign.MemorySegment;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A small track whose packets are delivered by being written in one piece of memory. The engine
 * then sends a lone message with no wrapper, and keeps packets short so that the peer can start on
 * them. This is used only if the profile has {@link Profile.Capability#HANDS_BACK}.
 */
@ConsumerType
public interface RingTrack extends SmallTrack {
  /** Returns the memory, which stays the same until the rail closes. */
  MemorySegment ring();

  /**
   * Returns where in the ring the next packet goes, or -1 if {@code bytes} do not fit now. It
   * promises no wake, and the engine may leave the place unused.
   */
  long nextOffset(int bytes);

  /** Sends the packet that has been written there. */
  void publish(int length);
}
