package org.canele.tests.soak.rank;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import org.canele.core.driver.Driver;
import org.canele.core.engine.Engine;
import org.canele.core.job.BundleNames;
import org.canele.kit.relay.Relay;
import org.canele.launcher.runtime.Catalog;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.BundleException;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;
import org.osgi.framework.wiring.FrameworkWiring;
import org.osgi.util.tracker.ServiceTracker;

/** The framework of this rank. */
final class Bundles {
  /** Between that of shared memory and that of TCP. */
  private static final long RELAYED_LATENCY_NS = 5_000;

  private final Bundle framework;

  Bundles(Engine engine) {
    framework = FrameworkUtil.getBundle(engine.getClass()).getBundleContext().getBundle(0);
  }

  Bundle named(String name) {
    return Arrays.stream(framework.getBundleContext().getBundles())
        .filter(bundle -> BundleNames.shortName(bundle.getSymbolicName()).equals(name))
        .findFirst()
        .orElseThrow();
  }

  /** Loads the bundle afresh, and has the framework let go of its old classes. */
  void update(String name) throws BundleException, IOException, InterruptedException {
    Bundle bundle = named(name);
    String file = bundle.getSymbolicName().replace("org.", "").replace('.', '-');
    try (InputStream jar = Catalog.class.getResourceAsStream("bundles/" + file + ".jar")) {
      bundle.update(Objects.requireNonNull(jar, file));
    }
    if (!framework.adapt(FrameworkWiring.class).getRemovalPendingBundles().isEmpty()) {
      CountDownLatch refreshed = new CountDownLatch(1);
      framework
          .adapt(FrameworkWiring.class)
          .refreshBundles(List.of(bundle), _ -> refreshed.countDown());
      refreshed.await();
    }
  }

  /** For as long as the TCP driver is there, it serves a second rail that passes the relay. */
  void relayTcp(Relay relay) {
    BundleContext context = framework.getBundleContext();
    new ServiceTracker<Driver, ServiceRegistration<Driver>>(context, Driver.class, null) {
      @Override
      public ServiceRegistration<Driver> addingService(ServiceReference<Driver> reference) {
        if (!reference.getBundle().equals(named("tcp"))) {
          return null;
        }
        Driver relayed = relay.around(context.getService(reference), "relayed", RELAYED_LATENCY_NS);
        return context.registerService(Driver.class, relayed, null);
      }

      @Override
      public void removedService(
          ServiceReference<Driver> reference, ServiceRegistration<Driver> relayed) {
        relayed.unregister();
        context.ungetService(reference);
      }
    }.open();
  }
}
