package org.canele.tests.soak.rank;

import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.canele.core.control.ManagedEngine;
import org.canele.core.driver.Driver;
import org.canele.drivers.tcp.TcpDriver;
import org.canele.kit.relay.Relay;

/**
 * Gives the engine a second TCP rail, through a relay, which comes and goes with the first. It
 * watches the engine, since a rank may have no framework whose services it could track.
 */
record RelayedTcp(ManagedEngine engine, Relay relay) {
  /** Between that of shared memory and that of plain TCP. */
  private static final long LATENCY_NS = 5_000;

  private static final long PERIOD_NS = 5_000_000;

  void start() {
    List<String> first = tcpEndpoints();
    Driver relayed = add();
    Thread.ofPlatform().daemon().name("relayed-tcp").start(() -> follow(first, relayed));
  }

  private void follow(List<String> first, Driver firstRelayed) {
    List<String> known = first;
    Driver relayed = firstRelayed;
    while (true) {
      LockSupport.parkNanos(PERIOD_NS);
      List<String> now = tcpEndpoints();
      if (!now.equals(known)) {
        known = now;
        engine.removeDriver(relayed);
        relayed = now.isEmpty() ? relayed : add();
      }
    }
  }

  private Driver add() {
    Driver relayed = relay.around(new TcpDriver(), "relayed", LATENCY_NS);
    engine.addDriver(relayed);
    return relayed;
  }

  private List<String> tcpEndpoints() {
    return engine.drivers().stream()
        .filter(driver -> driver.name().equals("tcp"))
        .flatMap(driver -> driver.endpoints().stream())
        .toList();
  }
}
