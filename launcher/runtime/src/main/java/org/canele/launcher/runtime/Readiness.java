package org.canele.launcher.runtime;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import org.canele.core.engine.Engine;
import org.canele.launcher.message.SetupFailure;

/** Decides whether a rank whose framework has started is fit to run a program. */
final class Readiness {
  private Readiness() {}

  /**
   * Returns a warning for each driver that the job can do without. One that needs a device knows
   * best whether that is news, and says so itself.
   *
   * @throws org.canele.CaneleException if the job cannot run as configured
   */
  static List<String> check(Container container, Configuration configuration) {
    Optional<String> running = container.service(Engine.class).strategy();
    Optional<String> wanted = configuration.text(Configuration.STRATEGY);
    // The engine makes do with another strategy, which is not what the user asked for.
    if (running.isEmpty() || (wanted.isPresent() && !wanted.equals(running))) {
      throw SetupFailure.of(
          container.whyMissing(wanted.map("the strategy "::concat).orElse("a strategy")));
    }
    List<String> failures = new ArrayList<>();
    List<String> warnings = new ArrayList<>();
    for (String name : configuration.drivers()) {
      String failure = container.driver(name).failure();
      if (failure != null) {
        failures.add("driver " + name + " cannot run: " + failure);
        if (!Catalog.carried().needsDevice(name)) {
          warnings.add(failures.getLast());
        }
      }
    }
    boolean named = configuration.text(Configuration.DRIVERS).isPresent();
    if (!failures.isEmpty() && (named || failures.size() == configuration.drivers().size())) {
      throw SetupFailure.of(String.join("; ", failures));
    }
    return warnings;
  }
}
