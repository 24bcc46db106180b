package org.canele.control.services;

import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import org.canele.core.engine.Client;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Facade;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;
import org.osgi.util.tracker.ServiceTracker;

/** Keeps one service registered for each pair of an engine and a {@link Facade}. */
@Component(service = {})
public final class Interfaces {
  private final BundleContext context;
  private final Map<Engine, Facades> engines = new ConcurrentHashMap<>();

  /** Starts with no engine. */
  @Activate
  public Interfaces(BundleContext context) {
    this.context = context;
  }

  @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
  void addEngine(Engine engine, Map<String, Object> properties) {
    Facades facades =
        new Facades(
            context,
            engine,
            properties.entrySet().stream()
                .filter(property -> property.getKey().startsWith("canele."))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    engines.put(engine, facades);
    facades.open();
  }

  void removeEngine(Engine engine) {
    Facades facades = engines.remove(engine);
    if (facades != null) {
      facades.close();
    }
  }

  /** The interfaces of one engine. */
  private static final class Facades extends ServiceTracker<Facade<?>, InterfaceService<?>> {
    private final Engine engine;
    private final Map<String, Object> properties;
    private final List<InterfaceService<?>> attached = new CopyOnWriteArrayList<>();

    Facades(BundleContext context, Engine engine, Map<String, Object> properties) {
      super(context, Facade.class.getName(), null);
      this.engine = engine;
      this.properties = properties;
    }

    @Override
    public @Nullable InterfaceService<?> addingService(ServiceReference<Facade<?>> reference) {
      Bundle api = reference.getBundle();
      Facade<?> facade = context.getService(reference);
      if (api == null || facade == null) {
        return null;
      }
      // Registered as the API bundle, whose class space is the one that clients must share.
      InterfaceService<?> service =
          new InterfaceService<>(
              api.getBundleContext(), facade, engine, properties, this::serve, this::registerReady);
      attached.add(service);
      registerReady();
      return service;
    }

    /**
     * A client is activated on the thread that starts bundles. Given a service too early, it would
     * wait there for a provider that this same thread has yet to start.
     */
    private void registerReady() {
      for (InterfaceService<?> each : attached) {
        Facade<?> facade = each.facade();
        if (facade.provider().isFilled() && facade.standsOn().stream().allMatch(this::isProvided)) {
          each.register();
        }
      }
    }

    private boolean isProvided(Class<?> type) {
      return attached.stream()
          .map(InterfaceService::facade)
          .anyMatch(facade -> facade.type().equals(type) && facade.provider().isFilled());
    }

    private @Nullable Object serve(Class<?> type, Client client) {
      for (InterfaceService<?> each : attached) {
        Object service = each.serveIf(type, client);
        if (service != null) {
          return service;
        }
      }
      return null;
    }

    @Override
    public void removedService(ServiceReference<Facade<?>> reference, InterfaceService<?> service) {
      service.close();
      attached.remove(service);
      context.ungetService(reference);
    }
  }
}
