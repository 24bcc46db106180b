package org.canele.control.services;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.canele.core.engine.Client;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Facade;
import org.jspecify.annotations.Nullable;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;

/** One interface on one engine, as a service that frees what a bundle held when it lets go. */
final class InterfaceService<S> implements ServiceFactory<S> {
  private final BundleContext owner;
  private final Facade<S> facade;
  private final Map<String, Object> properties;
  private final Client.Interfaces siblings;
  private final Facade.Attachment<S> attachment;
  private final Map<Bundle, Client> clients = new ConcurrentHashMap<>();
  private final Runnable unwatch;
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
      BundleContext owner,
      Facade<S> facade,
      Engine engine,
      Map<String, Object> properties,
      Client.Interfaces siblings,
      Runnable onProvider) {
    this.owner = owner;
    this.facade = facade;
    this.properties = properties;
    this.siblings = siblings;
    attachment = facade.attach(engine);
    unwatch = facade.provider().watch(onProvider);
  }

  Facade<S> facade() {
    return facade;
  }

  /** Lets clients find the service, unless that has been done or it is closed. */
  void register() {
    synchronized (this) {
      if (stage != Stage.ATTACHED) {
        return;
      }
      stage = Stage.OFFERED;
    }
    ServiceRegistration<S> made =
        owner.registerService(facade.type(), this, FrameworkUtil.asDictionary(properties));
    if (!keep(made)) {
      unregister(made);
    }
  }

  /** Returns false if {@link #close} came meanwhile, when it had nothing to unregister. */
  private synchronized boolean keep(ServiceRegistration<S> made) {
    registration = made;
    return stage != Stage.CLOSED;
  }

  @Override
  public S getService(Bundle user, ServiceRegistration<S> ignored) {
    Client client = clients.computeIfAbsent(user, _ -> new Client(siblings));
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

  /** Serves a client of a higher interface, if this is the one that it asks for. */
  @Nullable S serveIf(Class<?> wanted, Client client) {
    return wanted.equals(facade.type()) ? attachment.serve(client) : null;
  }

  /** Detaches even while another thread registers, since a successor needs the channels' names. */
  void close() {
    unwatch.run();
    ServiceRegistration<S> made;
    synchronized (this) {
      stage = Stage.CLOSED;
      made = registration;
    }
    try {
      if (made != null) {
        unregister(made);
      }
      detached = true;
      clients.values().forEach(Client::release);
    } finally {
      attachment.detach();
    }
  }

  /** At this the framework releases the clients that remain. */
  private static void unregister(ServiceRegistration<?> made) {
    try {
      made.unregister();
    } catch (IllegalStateException alreadyUnregistered) {
      // The API bundle stopped while a client was being activated.
    }
  }
}
