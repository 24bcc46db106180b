package org.canele.drivers.shm;

import java.io.IOException;
import java.util.List;
import org.canele.core.driver.Driver;
import org.canele.core.driver.DriverHost;
import org.canele.core.driver.Endpoint;
import org.osgi.service.component.annotations.Component;

/** The driver named {@code shm}. */
@Component
public final class ShmDriver implements Driver {
  @Override
  public String name() {
    return "shm";
  }

  @Override
  public List<Endpoint> open(DriverHost host) throws IOException {
    return List.of(ShmEndpoint.open(host, SharedFiles.of(host.job())));
  }
}
