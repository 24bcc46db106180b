package org.canele.control.services;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.canele.CaneleException;
import org.canele.control.rank.InterfaceTable;
import org.canele.core.engine.Facade;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.BundleContext;
import org.osgi.framework.ServiceReference;
import org.osgi.util.tracker.ServiceTracker;

/** The interfaces of one engine. Their bundles and the engine may come and go on any threads. */
final class Facades extends ServiceTracker<Facade<?>, InterfaceService<?>> {
  private final InterfaceTable table;
  private final Map<String, Object> properties;
  private final List<InterfaceService<?>> attached = new CopyOnWriteArrayList<>();
  private final Object attaching = new Object();

  Facades(BundleContext context, InterfaceTable table, Map<String, Object> properties) {
    super(context, Facade.class.getName(), null);
    this.table = table;
    this.properties = properties;
  }

  @Override
  public @Nullable InterfaceService<?> addingService(ServiceReference<Facade<?>> reference) {
    Facade<?> facade = context.getService(reference);
    InterfaceService<?> service = facade == null ? null : attach(reference, facade);
    if (service == null) {
      context.ungetService(reference);
    } else {
      registerReady();
    }
    return service;
  }

  /** Returns null if the facade or the engine has gone meanwhile. */
  private @Nullable InterfaceService<?> attach(
      ServiceReference<Facade<?>> reference, Facade<?> facade) {
    synchronized (attaching) {
      // A tracker tells late of a service that left while another thread was adding it.
      attached.stream().filter(InterfaceService::hasLostItsFacade).forEach(this::detach);
      if (reference.getBundle() == null) {
        return null;
      }
      try {
        InterfaceService<?> service =
            new InterfaceService<>(
                context, reference, facade, table, properties, this::registerReady);
        attached.add(service);
        return service;
      } catch (CaneleException failure) {
        if (failure.reason() != CaneleException.Reason.CLOSED) {
          throw failure;
        }
        return null;
      }
    }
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

  @Override
  public void removedService(ServiceReference<Facade<?>> reference, InterfaceService<?> service) {
    service.withdraw();
    detach(service);
    context.ungetService(reference);
  }

  private void detach(InterfaceService<?> service) {
    synchronized (attaching) {
      if (attached.remove(service)) {
        service.detach();
      }
    }
  }
}
