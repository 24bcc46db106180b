package org.canele.core.ring;

import org.canele.core.driver.Profile;
import org.canele.core.driver.SmallTrack;
import org.osgi.annotation.versioning.ConsumerType;

/**
 * A small track made of two {@link Ring}s, which the engine also works itself, under its lock. It
 * then sends and receives a lone message with no wrapper, and keeps packets short so that the peer
 * can start on them. This is used only if the profile has {@link Profile.Capability#HANDS_BACK}.
 */
@ConsumerType
public interface RingTrack extends SmallTrack {
  /** Returns the end that this rank writes. Like the next two, it never changes. */
  RingWriter writer();

  /** Returns the end that this rank reads. */
  RingReader reader();

  /** Returns the flag that the peer raises before it sleeps. */
  SleepFlag peerFlag();

  /** Wakes the peer, whose flag has been claimed. */
  void ringDoorbell();
}
