package org.canele.tests.soak.rank;

import org.canele.core.driver.Driver;
import org.canele.core.engine.Engine;
import org.canele.kit.relay.Relay;
import org.osgi.framework.Bundle;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.util.tracker.ServiceTracker;

/** For as long as the TCP bundle's driver is there, has it serve a second rail through a relay. */
final class RelayedTcp extends ServiceTracker<Driver, ServiceRegistration<Driver>> {
  /** Between that of shared memory and that of plain TCP. */
  private static final long LATENCY_NS = 5_000;

  private final Relay relay;

  RelayedTcp(Engine engine, Relay relay) {
    super(frameworkOf(engine).getBundleContext(), Driver.class, null);
    this.relay = relay;
  }

  private static Bundle frameworkOf(Engine engine) {
    return FrameworkUtil.getBundle(engine.getClass()).getBundleContext().getBundle(0);
  }

  @Override
  public ServiceRegistration<Driver> addingService(ServiceReference<Driver> reference) {
    if (!reference.getBundle().getSymbolicName().equals("org.canele.drivers.tcp")) {
      return null;
    }
    Driver relayed = relay.around(context.getService(reference), "relayed", LATENCY_NS);
    return context.registerService(Driver.class, relayed, null);
  }

  @Override
  public void removedService(
      ServiceReference<Driver> reference, ServiceRegistration<Driver> relayed) {
    relayed.unregister();
    context.ungetService(reference);
  }
}
