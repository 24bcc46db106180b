package org.canele.mpi;

import java.util.HashMap;
import java.util.Map;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceRegistration;
import org.osgi.service.condition.Condition;

/**
 * Tells a container's components that they may call {@code MPI.Init}. A package {@code mpi} is
 * static, and so has no service of its own for them to wait for.
 */
public final class MpiCondition {
  private MpiCondition() {}

  /** Registers a condition that is named after the bundle, with the properties of its engine. */
  public static ServiceRegistration<?> register(BundleContext bundle, Map<String, Object> engine) {
    Map<String, Object> properties = new HashMap<>(engine);
    properties.keySet().removeIf(key -> !key.startsWith("canele."));
    properties.put(Condition.CONDITION_ID, bundle.getBundle().getSymbolicName());
    return bundle.registerService(
        Condition.class, Condition.INSTANCE, FrameworkUtil.asDictionary(properties));
  }
}
