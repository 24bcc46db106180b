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
  private final Class<S> type;
  private final Client.Interfaces siblings;
  private final Facade.Attachment<S> attachment;
  private final Map<Bundle, Client> clients = new ConcurrentHashMap<>();
  private final ServiceRegistration<S> registration;

  InterfaceService(
      BundleContext owner,
      Facade<S> facade,
      Engine engine,
      Map<String, Object> properties,
      Client.Interfaces siblings) {
    this.type = facade.type();
    this.siblings = siblings;
    attachment = facade.attach(engine);
    registration =
        owner.registerService(facade.type(), this, FrameworkUtil.asDictionary(properties));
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
    return wanted.equals(type) ? attachment.serve(client) : null;
  }

  /** Unregisters, at which the framework releases the clients that remain. */
  void close() {
    try {
      registration.unregister();
    } finally {
      attachment.detach();
    }
  }
}
