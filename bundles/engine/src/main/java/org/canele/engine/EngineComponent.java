package org.canele.engine;

import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.canele.CompletionQueue;
import org.canele.Request;
import org.canele.core.driver.Driver;
import org.canele.core.engine.Engine;
import org.canele.core.engine.EngineStatus;
import org.canele.core.engine.PeerBlock;
import org.canele.core.engine.SharedBlock;
import org.canele.core.engine.Steps;
import org.canele.core.engine.TagSpace;
import org.canele.core.job.ControlLink;
import org.canele.core.strategy.Strategy;
import org.jspecify.annotations.Nullable;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Deactivate;
import org.osgi.service.component.annotations.Reference;

/** The engine as a service, which uses whatever drivers and strategies are registered. */
@Component(immediate = true)
public final class EngineComponent implements Engine {
  /** A framework that stops must not hang. Whoever wants to wait longer shuts down first. */
  private static final Duration LAST_CHANCE = Duration.ofSeconds(5);

  private final PacketEngine engine;

  /** Starts the engine. */
  @Activate
  public EngineComponent(@Reference ControlLink link) {
    engine = new PacketEngine(link);
  }

  @Deactivate
  void deactivate() {
    engine.shutdown(LAST_CHANCE);
  }

  @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
  void addDriver(Driver driver) {
    engine.addDriver(driver);
  }

  void removeDriver(Driver driver) {
    engine.removeDriver(driver);
  }

  @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
  void addStrategy(Strategy strategy, Map<String, Object> properties) {
    engine.addStrategy(
        strategy, properties.get("service.ranking") instanceof Integer rank ? rank : 0);
  }

  void removeStrategy(Strategy strategy) {
    engine.removeStrategy(strategy);
  }

  @Override
  public int rank() {
    return engine.rank();
  }

  @Override
  public int size() {
    return engine.size();
  }

  @Override
  public int hostOf(int rank) {
    return engine.hostOf(rank);
  }

  @Override
  public TagSpace open(String name, long mask, boolean overtaking) {
    return engine.open(name, mask, overtaking);
  }

  @Override
  public CompletionQueue newCompletionQueue() {
    return engine.newCompletionQueue();
  }

  @Override
  public int awaitAny(List<? extends @Nullable Request> any, long timeoutNs)
      throws InterruptedException {
    return engine.awaitAny(any, timeoutNs);
  }

  @Override
  public Steps steps() {
    return engine.steps();
  }

  @Override
  public SharedBlock allocate(long bytes) {
    return engine.allocate(bytes);
  }

  @Override
  public PeerBlock reach(int peer, long id) {
    return engine.reach(peer, id);
  }

  @Override
  public boolean flush(Duration timeout) throws InterruptedException {
    return engine.flush(timeout);
  }

  @Override
  public boolean shutdown(Duration timeout) {
    return engine.shutdown(timeout);
  }

  @Override
  public List<DriverState> drivers() {
    return engine.drivers();
  }

  @Override
  public Optional<String> strategy() {
    return engine.strategy();
  }

  @Override
  public void useStrategy(String name) {
    engine.useStrategy(name);
  }

  @Override
  public EngineStatus status() {
    return engine.status();
  }

  @Override
  public List<RailState> rails(int peer) {
    return engine.rails(peer);
  }
}
