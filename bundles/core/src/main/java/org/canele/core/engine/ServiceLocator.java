package org.canele.core.engine;

import java.util.ServiceLoader;
import org.canele.CaneleException;
import org.canele.MemorySpace;
import org.osgi.annotation.versioning.ProviderType;

/** How a program on the class path reaches the services of its process's embedded framework. */
@ProviderType
public interface ServiceLocator {
  /**
   * Returns a service, starting the framework if this is its first use.
   *
   * @throws CaneleException if the framework cannot start, or has no such service
   */
  <T> T service(Class<T> type);

  /** See {@link MemorySpace#named}. */
  default MemorySpace space(String name) {
    throw new CaneleException(
        CaneleException.Reason.SETUP, "there is no memory space '" + name + "'");
  }

  /** Returns the locator that is on the class path. */
  static ServiceLocator onClassPath() {
    return ServiceLoader.load(ServiceLocator.class, ServiceLocator.class.getClassLoader())
        .findFirst()
        .orElseThrow(
            () ->
                new CaneleException(
                    CaneleException.Reason.SETUP,
                    "Canele's runtime is not on the class path: start the program with 'canele run'"
                        + " or with the output of 'canele classpath'. In an OSGi container,"
                        + " take the interface as a service instead."));
  }
}
