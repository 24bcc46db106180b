package org.canele.junit.job;

import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import org.canele.CaneleException;
import org.canele.core.control.ControlLink;
import org.canele.core.driver.Driver;
import org.canele.core.engine.Engine;
import org.canele.core.job.Settings;
import org.canele.drivers.shm.ShmDriver;
import org.canele.drivers.tcp.TcpDriver;
import org.canele.engine.PacketEngine;
import org.canele.strategies.aggreg.AggregStrategy;
import org.canele.strategies.balance.SplitBalanceStrategy;
import org.canele.strategies.fifo.DefaultStrategy;
import org.canele.strategies.prio.PrioStrategy;

/** Assembles a rank's engine as its settings ask, where a framework would. */
final class TestEngine {
  private TestEngine() {}

  static Engine start(ControlLink link) {
    Settings settings = link.job().settings();
    List<Driver> drivers =
        Arrays.stream(settings.text("canele.drivers").orElse("shm").split(",", -1))
            .map(String::strip)
            .distinct()
            .map(TestEngine::driver)
            .toList();
    PacketEngine engine = new PacketEngine(link);
    try {
      engine.addStrategy(new DefaultStrategy());
      engine.addStrategy(new PrioStrategy());
      engine.addStrategy(new SplitBalanceStrategy());
      engine.addStrategy(new AggregStrategy(), 1);
      settings.text("canele.strategy").ifPresent(engine::useStrategy);
      drivers.forEach(engine::addDriver);
      for (Engine.DriverState driver : engine.drivers()) {
        if (driver.failure() != null) {
          throw unfit("driver " + driver.name() + " cannot run: " + driver.failure());
        }
      }
      return engine;
    } catch (RuntimeException failure) {
      engine.shutdown(Duration.ZERO);
      throw failure;
    }
  }

  private static Driver driver(String name) {
    return switch (name) {
      case "shm" -> new ShmDriver();
      case "tcp" -> new TcpDriver();
      default ->
          throw unfit("the ranks of a test have the drivers shm and tcp, not '" + name + "'");
    };
  }

  private static CaneleException unfit(String why) {
    return new CaneleException(CaneleException.Reason.SETUP, why);
  }
}
