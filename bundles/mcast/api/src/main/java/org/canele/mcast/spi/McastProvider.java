package org.canele.mcast.spi;

import java.util.List;
import org.canele.core.engine.Engine;
import org.osgi.annotation.versioning.ProviderType;

/** The service that chooses a multicast's tree, on the sender alone. Any thread may call it. */
@ProviderType
public interface McastProvider {
  /** The channel of all hops. */
  String CHANNEL = "canele.mcast";

  /**
   * Returns the branches that start at the engine's rank, with each recipient in them once.
   *
   * @throws IllegalArgumentException if a recipient or the tag is wrong
   */
  List<Branch> plan(Engine engine, int[] recipients, long tag);
}
