package org.canele.launcher.host;

import java.util.Objects;
import java.util.Optional;
import org.canele.CaneleException;
import org.osgi.service.component.runtime.ServiceComponentRuntime;

/** Finds out why a component did not start, which Declarative Services tells no caller. */
final class ActivationFailures {
  private static final String OURS = CaneleException.class.getName() + ": ";

  private ActivationFailures() {}

  /** Bundles are in start order, so the first failure is the cause of any others. */
  static Optional<String> first(ServiceComponentRuntime components) {
    return components.getComponentDescriptionDTOs().stream()
        .sorted((one, other) -> Long.compare(one.bundle.id, other.bundle.id))
        .flatMap(component -> components.getComponentConfigurationDTOs(component).stream())
        .map(configuration -> configuration.failure)
        .filter(Objects::nonNull)
        .findFirst()
        .map(ActivationFailures::summary);
  }

  /** Our own exceptions are written for users; any other is a fault, and keeps its trace. */
  private static String summary(String stackTrace) {
    return stackTrace
        .lines()
        .filter(line -> line.contains(OURS))
        .findFirst()
        .map(line -> line.substring(line.indexOf(OURS) + OURS.length()))
        .orElse(stackTrace);
  }
}
