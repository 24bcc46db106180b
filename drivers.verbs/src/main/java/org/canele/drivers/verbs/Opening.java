package org.canele.drivers.verbs;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import org.canele.core.driver.DriverHost;
import org.canele.core.driver.Endpoint;
import org.canele.drivers.verbs.device.Adapter;
import org.canele.drivers.verbs.device.Hardware;
import org.canele.drivers.verbs.device.PortAddress;
import org.canele.drivers.verbs.fabric.LocalPort;

/** Opens the endpoints of a machine that has devices. */
record Opening(Hardware hardware, DriverHost host, VerbsSettings settings) {
  /** A port that fails is left out, unless it was asked for by name or is the last. */
  List<Endpoint> open(List<LocalPort> all) throws IOException {
    List<VerbsEndpoint> endpoints = new ArrayList<>();
    List<String> failures = new ArrayList<>();
    int opened = 0;
    for (LocalPort port : PortChoice.of(all, settings.ports())) {
      try {
        endpoints.addAll(open(port, opened));
        opened++;
      } catch (IOException failure) {
        failures.add(port.name() + ": " + failure.getMessage());
      } catch (RuntimeException | OutOfMemoryError failure) {
        endpoints.forEach(Endpoint::close);
        throw failure;
      }
    }
    if (!failures.isEmpty()) {
      if (endpoints.isEmpty() || !settings.ports().isEmpty()) {
        endpoints.forEach(Endpoint::close);
        throw new IOException(failures.getFirst());
      }
      host.job().warn("verbs does without " + String.join("; ", failures));
    }
    endpoints.forEach(VerbsEndpoint::listen);
    return List.copyOf(endpoints);
  }

  private List<VerbsEndpoint> open(LocalPort port, int index) throws IOException {
    Hardware.Needs needs =
        new Hardware.Needs(
            settings.gidIndex(), settings.pkey(), settings.receiveBuffers(), host.job().size());
    PathFinder finder =
        new PathFinder(hardware.administration(port), settings.quality(), host.job()::warn);
    List<VerbsEndpoint> endpoints = new ArrayList<>();
    try {
      for (int path = 0, paths = 1; path < paths; path++) {
        Adapter adapter = hardware.open(port, needs);
        paths = countPaths(adapter);
        VerbsEndpoint.Place place = new VerbsEndpoint.Place(port, index, path, paths);
        endpoints.add(new VerbsEndpoint(host, place, adapter, finder, settings));
      }
    } catch (IOException | RuntimeException | OutOfMemoryError failure) {
      endpoints.forEach(Endpoint::close);
      throw failure;
    }
    return endpoints;
  }

  /** Each path needs a LID of its own. A subnet manager that gives a port several means them so. */
  private int countPaths(Adapter adapter) throws IOException {
    try {
      PortAddress address = adapter.address();
      int lids = address.ethernet() ? 1 : 1 << address.lmc();
      return Math.min(lids, settings.paths());
    } catch (IOException failure) {
      adapter.close();
      throw failure;
    }
  }
}
