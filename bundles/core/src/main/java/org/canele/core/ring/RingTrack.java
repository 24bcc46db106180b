package org.canele.core.driver;

import java.lang.foreign.MemorySegment;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A small track whose packets are delivered by being written in one piece of memory. The engine
 * then sends and receives a lone message with no wrapper, and keeps packets short so that the peer
 * can start on them. This is used only if the profile has {@link Profile.Capability#HANDS_BACK}.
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

  /** Returns the memory in which the peer's packets arrive, which also stays the same. */
  MemorySegment incomingRing();

  /** Returns where in it the next packet arrives. */
  long incomingOffset();

  /**
   * Returns the length of the packet there, 0 if there is none yet, or -1 for what only a poll can
   * see to. The packet stays, and a poll reports it as usual.
   */
  int peek();

  /** Passes that packet, which the engine has read and no poll must report. */
  void pass(int length);
}
