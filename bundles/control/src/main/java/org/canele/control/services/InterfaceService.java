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

  /** Registering activates clients, so no lock is held meanwhile. */
  private enum Stage {
    ATTACHED,
    REGISTERING,
    REGISTERED,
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
      stage = Stage.REGISTERING;
    }
    ServiceRegistration<S> made = null;
    try {
      made = owner.registerService(facade.type(), this, FrameworkUtil.asDictionary(properties));
    } finally {
      if (!keep(made)) {
        withdraw(made);
      }
    }
  }

  /** Returns false if {@link #close} came meanwhile, and left its work to this thread. */
  private synchronized boolean keep(@Nullable ServiceRegistration<S> made) {
    if (stage == Stage.CLOSED) {
      return false;
    }
    registration = made;
    stage = Stage.REGISTERED;
    return true;
  }

  @Override
  public S getService(Bundle user, ServiceRegistration<S> ignored) {
    return attachment.serve(clients.computeIfAbsent(user, _ -> new Client(siblings)));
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

  void close() {
    unwatch.run();
    ServiceRegistration<S> made;
    synchronized (this) {
      Stage before = stage;
      stage = Stage.CLOSED;
      if (before == Stage.REGISTERING) {
        return;
      }
      made = registration;
    }
    withdraw(made);
  }

  /** Unregisters, at which the framework releases the clients that remain. */
  private void withdraw(@Nullable ServiceRegistration<S> made) {
    try {
      if (made != null) {
        made.unregister();
      }
    } catch (IllegalStateException alreadyUnregistered) {
      // The API bundle stopped while a client was being activated.
    } finally {
      attachment.detach();
    }
  }
}
