package org.canele.drivers.verbs;

import java.io.IOException;
import java.nio.channels.SocketChannel;
import java.util.EnumSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.canele.core.driver.DriverHost;
import org.canele.core.driver.Endpoint;
import org.canele.core.driver.Profile;
import org.canele.core.driver.Profile.Capability;
import org.canele.core.driver.Rail;
import org.canele.drivers.verbs.device.Adapter;
import org.canele.drivers.verbs.device.PortAddress;
import org.canele.drivers.verbs.fabric.LocalPort;
import org.canele.drivers.verbs.rail.Rails;
import org.canele.drivers.verbs.rail.VerbsRail;

/** One path from one port, and the rails that take it. */
final class VerbsEndpoint implements Endpoint {
  /** Between those of shared memory and TCP. */
  private static final long LATENCY_NS = 2_000;

  private static final int EAGER_BYTES = 32 * 1024;

  /** For a port that does not tell its rate. */
  private static final double USUAL_GIGABITS = 10;

  private static final long AVOID_DEAF_NS = TimeUnit.SECONDS.toNanos(3);

  /**
   * An endpoint's place among the others, which is its name.
   *
   * @param portIndex counts the ports in use, since devices' names differ between machines
   */
  record Place(LocalPort port, int portIndex, int path, int paths) {
    String name() {
      return VerbsDriver.NAME + portIndex + (path == 0 ? "" : "." + path);
    }
  }

  private record Deafness(String cause, long sinceNs) {}

  private final DriverHost host;
  private final Place place;
  private final PathFinder finder;
  private final Rails rails;
  private final Switchboard switchboard;

  /**
   * By address. Queue pairs connect without a packet between them, so only the first rail shows
   * that two ports cannot reach each other. Failing the next dials makes the engine say so, and
   * wait.
   */
  private final Map<String, Deafness> deaf = new ConcurrentHashMap<>();

  /** Takes over {@code adapter}, and closes it on failure. */
  VerbsEndpoint(
      DriverHost host, Place place, Adapter adapter, PathFinder finder, VerbsSettings settings)
      throws IOException {
    this.host = host;
    this.place = place;
    this.finder = finder;
    rails =
        new Rails(
            adapter, settings.registration(), settings.receiveBuffers(), () -> host.wake(this));
    try {
      rails.watch(host.threads("canele-" + place.name() + "-" + host.job().rank()));
      switchboard = new Switchboard(host.job(), place.name());
    } catch (IOException | RuntimeException failure) {
      rails.close();
      throw failure;
    }
  }

  void listen() {
    switchboard.serve(
        (peer, socket) -> host.accepted(this, peer, new Introduction(rails, socket).accept()));
  }

  @Override
  public String name() {
    return place.name();
  }

  @Override
  public String address() {
    return place.port.name() + switchboard.address();
  }

  @Override
  public Profile profile() {
    double gigabits = place.port.gigabits() > 0 ? place.port.gigabits() : USUAL_GIGABITS;
    Set<Capability> capabilities = EnumSet.of(Capability.LENDS_BUFFERS, Capability.PREFETCHES);
    if (place.portIndex == 0 && place.path == 0) {
      capabilities.add(Capability.EXPECTED_EVERYWHERE);
    }
    // The same order on all ranks, so that both directions of a gate take the same rail.
    long latencyNs = LATENCY_NS + 10L * place.portIndex + place.path;
    return new Profile(
        latencyNs, (long) (gigabits * 1e9 / Byte.SIZE / place.paths), EAGER_BYTES, capabilities);
  }

  @Override
  public Rail dial(int peer, String address) throws IOException {
    PortAddress own = rails.address();
    deaf.values().removeIf(each -> System.nanoTime() - each.sinceNs > AVOID_DEAF_NS);
    Deafness recent = deaf.get(address);
    if (recent != null) {
      throw new IOException(recent.cause);
    }
    SocketChannel socket = switchboard.dial(peer, address);
    PortAddress[] remote = new PortAddress[1];
    VerbsRail rail;
    try {
      rail =
          new Introduction(rails, socket)
              .dial(
                  port -> {
                    remote[0] = port;
                    return finder.find(own, port, place.path, place.paths);
                  });
    } catch (IOException failure) {
      socket.close();
      throw failure;
    }
    rail.whenDeaf(
        cause -> {
          finder.forget(own, remote[0]);
          String text =
              "nothing came to " + place.port.name() + " from " + remote[0].gid() + ": " + cause;
          deaf.put(address, new Deafness(text, System.nanoTime()));
        });
    return rail;
  }

  @Override
  public int poll() {
    return rails.poll();
  }

  @Override
  public boolean arm() {
    return rails.arm();
  }

  @Override
  public void close() {
    switchboard.close();
    rails.close();
  }
}
