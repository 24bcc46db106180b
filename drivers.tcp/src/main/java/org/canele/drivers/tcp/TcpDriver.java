package org.canele.drivers.tcp;

import java.io.IOException;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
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

  @Override
  public String name() {
    return NAME;
  }

  @Override
  public List<Endpoint> open(DriverHost host) throws IOException {
    InetSocketAddress local = Addresses.configured(host.job().settings());
    ServerSocketChannel server = ServerSocketChannel.open();
    try {
      // A replacement takes the same port while its predecessor's connections are in TIME_WAIT.
      server.setOption(StandardSocketOptions.SO_REUSEADDR, true);
      server.bind(local, BACKLOG);
      TcpEndpoint endpoint = new TcpEndpoint(host, server);
      endpoint.listen();
      return List.of(endpoint);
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
}
