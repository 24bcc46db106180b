package org.canele.core.control;

import java.util.Set;
import java.util.function.Consumer;
import org.canele.core.engine.Engine;
import org.osgi.annotation.versioning.ProviderType;

/**
 * The service that runs engines, one for each job that the framework takes part in. All of them use
 * the drivers and strategies that are registered. Any thread may call any method.
 */
@ProviderType
public interface Engines {
  /**
   * Starts an engine.
   *
   * @param idleDrivers is told of each driver that cannot run in it, and why
   * @throws org.canele.CaneleException if a setting is wrong
   */
  Running start(ControlLink link, Consumer<String> idleDrivers);

  /** An engine, in the hands of whoever started it. */
  @ProviderType
  interface Running {
    /** Returns the engine. */
    Engine engine();

    /** Reopens each driver that has a key, {@code canele.<its name>.*}, among {@code changed}. */
    void reopenDrivers(Set<String> changed);

    /** Shuts the engine down, giving its peers a few seconds to take what it has sent. */
    void stop();
  }
}
