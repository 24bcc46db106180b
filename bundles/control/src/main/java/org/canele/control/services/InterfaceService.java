package org.canele.control.services;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.canele.core.engine.Client;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Facade;
import org.osgi.framework.Bundle;
import org.osgi.framework.BundleContext;
import org.osgi.framework.FrameworkUtil;
import org.osgi.framework.ServiceFactory;
import org.osgi.framework.ServiceRegistration;

/** One interface on one engine, as a service that frees what a bundle held when it lets go. */
final class InterfaceService<S> implements ServiceFactory<S> {
  private final Facade.Attachment<S> attachment;
  private final Map<Bundle, Client> clients = new ConcurrentHashMap<>();
  private final ServiceRegistration<S> registration;

  InterfaceService(
      BundleContext owner, Facade<S> facade, Engine engine, Map<String, Object> properties) {
    attachment = facade.attach(engine);
    registration =
        owner.registerService(facade.type(), this, FrameworkUtil.asDictionary(properties));
  }

  @Override
  public S getService(Bundle user, ServiceRegistration<S> ignored) {
    return attachment.serve(clients.computeIfAbsent(user, _ -> new Client()));
  }

  @Override
  public void ungetService(Bundle user, ServiceRegistration<S> ignored, S service) {
    Client client = clients.remove(user);
    if (client != null) {
      client.release();
    }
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
