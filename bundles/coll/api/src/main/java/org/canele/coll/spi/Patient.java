package org.canele.coll.spi;

import org.canele.coll.Collectives;
import org.osgi.annotation.versioning.ProviderType;

/** What every group and bridge offers an interface whose blocking calls no interrupt may end. */
@ProviderType
public interface Patient {
  /**
   * Returns a view of the same kind in which starting a call also waits for its end, on the
   * caller's thread and whatever interrupts come. A failure is thrown, so each request has
   * succeeded. The memory may be confined.
   */
  Collectives patiently();
}
