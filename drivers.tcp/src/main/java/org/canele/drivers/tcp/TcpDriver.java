package org.canele.drivers.tcp;

import java.io.IOException;
import java.net.BindException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.canele.core.driver.Driver;
import org.canele.core.driver.DriverHost;
import org.canele.core.driver.Endpoint;
import org.osgi.service.component.annotations.Component;

/** Carries traffic over TCP, which works wherever ranks can reach each other at all. */
@Component
public final class TcpDriver implements Driver {
  static final String NAME = "tcp";

  /** Every other rank may dial twice at once. The system lowers this to its own limit. */
  private static final int BACKLOG = 4096;

  private static final int BIND_ATTEMPTS = 50;
  private static final long BIND_PAUSE_NS = 10_000_000;

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Endpoint> open(DriverHost host) throws IOException {
    List<Endpoint> endpoints = new ArrayList<>();
    try {
      for (InetSocketAddress local : Addresses.configured(host.job().settings())) {
        // Rails join endpoints of one name, and interfaces' own names differ between machines.
        String name = endpoints.isEmpty() ? NAME : NAME + "-" + (endpoints.size() + 1);
        endpoints.add(listen(host, name, local));
      }
      return endpoints;
    } catch (IOException failure) {
      endpoints.forEach(Endpoint::close);
      throw failure;
    }
  }

  private static Endpoint listen(DriverHost host, String name, InetSocketAddress local)
      throws IOException {
    ServerSocketChannel server = ServerSocketChannel.open();
    try {
      // A replacement takes the same port while its predecessor's connections are in TIME_WAIT.
      server.setOption(StandardSocketOptions.SO_REUSEADDR, true);
      bind(server, local);
      TcpEndpoint endpoint = new TcpEndpoint(host, name, server);
      endpoint.listen();
      return endpoint;
    } catch (IOException failure) {
      Quietly.close(server);
      throw new IOException(
          "cannot listen at "
              + Addresses.format(local)
              + ": "
              + failure.getMessage()
              + ". See "
              + Addresses.INTERFACE_KEY
              + " and "
              + Addresses.PORT_KEY,
          failure);
    }
  }

  /** A predecessor that has closed keeps its port until its accepting thread has woken. */
  private static void bind(ServerSocketChannel server, InetSocketAddress local) throws IOException {
    for (int attempt = 1; attempt < BIND_ATTEMPTS && local.getPort() != 0; attempt++) {
      try {
        server.bind(local, BACKLOG);
        return;
      } catch (BindException taken) {
        LockSupport.parkNanos(BIND_PAUSE_NS);
      }
    }
    server.bind(local, BACKLOG);
  }
}
