package org.canele.control.services;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.canele.control.directory.JobKeys;
import org.canele.control.rank.InterfaceTable;
import org.canele.control.rank.Rank;
import org.canele.core.control.ControlLink;
import org.canele.core.driver.Driver;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Facade;
import org.canele.core.observe.Observatory;
import org.canele.core.strategy.Strategy;
import org.osgi.framework.BundleContext;
import org.osgi.framework.Constants;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;

/**
 * Hosts a rank in an OSGi framework. The rank gets the framework's drivers, strategies and facades
 * as they come and go, and the framework gets the rank's engine, link and interfaces as services.
 */
public final class ServiceHost {
  private final BundleContext context;
  private final Rank rank;
  private final Consumer<String> idle;
  private final List<Parts<?>> parts = new ArrayList<>();
  private final ServiceRegistration<ControlLink> linkService;
  private final ServiceRegistration<?> engineService;
  private final Facades facades;

  /**
   * Hosts a rank that was made outside the framework. Its facades are no components, so this host
   * finds their providers too.
   */
  public static ServiceHost adopt(BundleContext context, Rank rank) {
    ServiceHost host = new ServiceHost(context, rank, EngineConfiguration.DEFAULT_NAME, _ -> {});
    InterfaceTable table = rank.interfaces();
    for (Facade<?> facade : table.facades()) {
      host.follow(
          facade.provider().type(),
          (provider, _) -> table.addProvider(provider),
          table::removeProvider);
      context.registerService(Facade.class.getName(), facade, null);
    }
    return host;
  }

  /** {@code idle} is told of each driver or strategy that cannot run, and why. */
  ServiceHost(BundleContext context, Rank rank, String name, Consumer<String> idle) {
    this.context = context;
    this.rank = rank;
    this.idle = idle;
    follow(
        Strategy.class, (strategy, service) -> rank.add(strategy, ranking(service)), rank::remove);
    follow(Driver.class, (driver, _) -> rank.add(driver).ifPresent(idle), rank::remove);
    Engine engine = rank.engine();
    // Nothing else of the configuration: any bundle may read these, and it holds the secret.
    Map<String, Object> properties =
        Map.of(
            EngineConfiguration.NAME,
            name,
            JobKeys.RANK,
            engine.rank(),
            JobKeys.SIZE,
            engine.size());
    linkService =
        context.registerService(
            ControlLink.class, rank.link(), FrameworkUtil.asDictionary(properties));
    facades = new Facades(context, rank.interfaces(), properties);
    facades.open();
    engineService =
        context.registerService(
            new String[] {Engine.class.getName(), Observatory.class.getName()},
            engine,
            FrameworkUtil.asDictionary(properties));
  }

  private <T> void follow(
      Class<T> type, BiConsumer<T, ServiceReference<?>> add, Consumer<T> remove) {
    parts.add(new Parts<>(context, type, add, remove, idle));
    parts.getLast().open();
  }

  private static int ranking(ServiceReference<?> service) {
    return service.getProperty(Constants.SERVICE_RANKING) instanceof Integer given ? given : 0;
  }

  /** Closes the rank. Clients go first, and may still send as they do. Drivers go last. */
  public void close() {
    try (rank) {
      engineService.unregister();
      facades.close();
      linkService.unregister();
    } finally {
      parts.forEach(Parts::close);
    }
  }
}
