package org.canele.engine;

import static java.util.Objects.requireNonNull;
import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferenceCardinality.OPTIONAL;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import org.canele.core.control.ControlLink;
import org.canele.core.control.Engines;
import org.canele.core.control.OwnProcess;
import org.canele.core.driver.Driver;
import org.canele.core.engine.Engine;
import org.canele.core.strategy.Strategy;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Runs the framework's engines, and gives each whatever drivers and strategies are registered. */
@Component(immediate = true)
public final class EngineComponent implements Engines {
  /** A framework that stops must not hang. Whoever wants to wait longer shuts down first. */
  private static final Duration LAST_CHANCE = Duration.ofSeconds(5);

  private final List<Driver> drivers = new ArrayList<>();
  private final Map<Strategy, Integer> rankings = new LinkedHashMap<>();
  private final List<Started> running = new ArrayList<>();
  private final @Nullable OwnProcess process;

  /** Declarative Services passes null in someone else's container. */
  @Activate
  public EngineComponent(@Reference(cardinality = OPTIONAL) @Nullable OwnProcess process) {
    this.process = process;
  }

  @Override
  public synchronized Running start(ControlLink link, Consumer<String> idleDrivers) {
    Started started = new Started(new PacketEngine(link, process), idleDrivers);
    running.add(started);
    rankings.forEach(started.engine::addStrategy);
    drivers.forEach(started::add);
    return started;
  }

  @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
  synchronized void addDriver(Driver driver) {
    // Felix SCR may bind null for a service that is leaving. Kept, it would fail each later start.
    drivers.add(requireNonNull(driver));
    running.forEach(started -> started.add(driver));
  }

  synchronized void removeDriver(Driver driver) {
    drivers.remove(driver);
    running.forEach(started -> started.engine.removeDriver(driver));
  }

  @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
  synchronized void addStrategy(Strategy strategy, Map<String, Object> properties) {
    int ranking = properties.get("service.ranking") instanceof Integer given ? given : 0;
    rankings.put(requireNonNull(strategy), ranking);
    running.forEach(started -> started.engine.addStrategy(strategy, ranking));
  }

  synchronized void removeStrategy(Strategy strategy) {
    rankings.remove(strategy);
    running.forEach(started -> started.engine.removeStrategy(strategy));
  }

  private final class Started implements Running {
    private final PacketEngine engine;
    private final Consumer<String> idleDrivers;

    Started(PacketEngine engine, Consumer<String> idleDrivers) {
      this.engine = engine;
      this.idleDrivers = idleDrivers;
    }

    void add(Driver driver) {
      List<Engine.DriverState> before = engine.drivers();
      engine.addDriver(driver);
      for (Engine.DriverState state : engine.drivers()) {
        if (state.failure() != null && !before.contains(state)) {
          idleDrivers.accept("driver " + state.name() + " cannot run: " + state.failure());
        }
      }
    }

    @Override
    public Engine engine() {
      return engine;
    }

    @Override
    public void reopenDrivers(Set<String> changed) {
      synchronized (EngineComponent.this) {
        for (Driver driver : drivers) {
          String prefix = "canele." + driver.name() + ".";
          if (changed.stream().anyMatch(key -> key.startsWith(prefix))) {
            engine.removeDriver(driver);
            add(driver);
          }
        }
      }
    }

    @Override
    public void stop() {
      // Outside the monitor, so that drivers can come and go meanwhile.
      engine.stopAsGuest(LAST_CHANCE);
      synchronized (EngineComponent.this) {
        running.remove(this);
      }
    }
  }
}
