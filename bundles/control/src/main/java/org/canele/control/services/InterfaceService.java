package org.canele.control.services;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.canele.control.rank.InterfaceTable;
import org.canele.core.engine.Client;
import org.canele.core.engine.Facade;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceReference;
import org.osgi.framework.ServiceRegistration;

/** One interface on one engine, as a service that frees what a bundle held when it lets go. */
final class InterfaceService<S> implements ServiceFactory<S> {
  private final ServiceReference<?> origin;
  private final Facade<S> facade;
  private final Map<String, Object> properties;
  private final InterfaceTable table;
  private final Facade.Attachment<S> attachment;
  private final Map<Bundle, Client> clients = new ConcurrentHashMap<>();
  private final Runnable unwatch;
  private final ProviderClasses providerClasses;
  private @Nullable ServiceRegistration<S> registration;
  private Stage stage = Stage.ATTACHED;
  private volatile boolean detached;

  /** Registering activates clients, so no lock is held meanwhile. */
  private enum Stage {
    ATTACHED,
    OFFERED,
    CLOSED
  }

  /** Attaches the interface, which may then work for other ranks. No client can find it yet. */
  InterfaceService(
      BundleContext context,
      ServiceReference<?> origin,
      Facade<S> facade,
      InterfaceTable table,
      Map<String, Object> properties,
      Runnable onProvider) {
    this.origin = origin;
    this.facade = facade;
    this.properties = properties;
    this.table = table;
    attachment = table.add(facade);
    unwatch = facade.provider().watch(onProvider);
    providerClasses = new ProviderClasses(context);
    providerClasses.open(facade.provider().type());
  }

  Facade<S> facade() {
    return facade;
  }

  boolean hasLostItsFacade() {
    return origin.getBundle() == null;
  }

  /** Lets clients find the service, unless that has been done or it is closed. */
  void register() {
    synchronized (this) {
      if (stage != Stage.ATTACHED) {
        return;
      }
      stage = Stage.OFFERED;
    }
    // Registered as the API bundle, whose class space is the one that clients must share.
    Bundle api = origin.getBundle();
    BundleContext owner = api == null ? null : api.getBundleContext();
    if (owner == null) {
      return;
    }
    try {
      ServiceRegistration<S> made =
          owner.registerService(facade.type(), this, FrameworkUtil.asDictionary(properties));
      if (!keep(made)) {
        made.unregister();
      }
    } catch (IllegalStateException apiHasStopped) {
      // This thread may be starting another interface, which must not fail for it.
    }
  }

  /** Returns false if {@link #withdraw} came meanwhile, when it had nothing to unregister. */
  private synchronized boolean keep(ServiceRegistration<S> made) {
    registration = made;
    return stage != Stage.CLOSED;
  }

  @Override
  public S getService(Bundle user, ServiceRegistration<S> ignored) {
    Client client = clients.computeIfAbsent(user, _ -> new Client(table));
    if (detached) {
      client.release();
    }
    return attachment.serve(client);
  }

  @Override
  public void ungetService(Bundle user, ServiceRegistration<S> ignored, S service) {
    Client client = clients.remove(user);
    if (client != null) {
      client.release();
    }
  }

  /** Unregisters, at which the framework deactivates the clients and releases them. */
  void withdraw() {
    unwatch.run();
    ServiceRegistration<S> made;
    synchronized (this) {
      stage = Stage.CLOSED;
      made = registration;
    }
    try {
      if (made != null) {
        made.unregister();
      }
    } catch (IllegalStateException alreadyUnregistered) {
      // The API bundle stopped while a client was being activated.
    }
  }

  /** Frees the channels' names for a successor, even while another thread is still registering. */
  void detach() {
    detached = true;
    providerClasses.close();
    try {
      clients.values().forEach(Client::release);
    } finally {
      table.remove(facade);
    }
  }
}
