package org.canele.control.services;

import static org.osgi.service.component.annotations.ReferenceCardinality.MULTIPLE;
import static org.osgi.service.component.annotations.ReferencePolicy.DYNAMIC;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Facade;
import org.osgi.framework.BundleContext;
import org.osgi.service.component.annotations.Activate;
import org.osgi.service.component.annotations.Component;
import org.osgi.service.component.annotations.Reference;

/** Keeps one service registered for each pair of an engine and a {@link Facade}. */
@Component(service = {})
public final class Interfaces {
  private final BundleContext context;
  private final Map<Engine, Facades> engines = new ConcurrentHashMap<>();

  /** Starts with no engine. */
  @Activate
  public Interfaces(BundleContext context) {
    this.context = context;
  }

  @Reference(cardinality = MULTIPLE, policy = DYNAMIC)
  void addEngine(Engine engine, Map<String, Object> properties) {
    Facades facades =
        new Facades(
            context,
            engine,
            properties.entrySet().stream()
                .filter(property -> property.getKey().startsWith("canele."))
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue)));
    engines.put(engine, facades);
    facades.open();
  }

  void removeEngine(Engine engine) {
    Facades facades = engines.remove(engine);
    if (facades != null) {
      facades.close();
    }
  }
}
