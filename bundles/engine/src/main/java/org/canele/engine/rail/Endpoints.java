package org.canele.engine.rail;

import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The ports that are open in an engine. */
public final class Endpoints {
  private Port[] ports = {};
  private @Nullable String preferred;
  private @Nullable Runnable onTooFew;

  /** Has {@code task} run, under the lock, the first time that a gate needs another endpoint. */
  public void whenTooFew(Runnable task) {
    onTooFew = task;
  }

  void areTooFew() {
    Runnable task = onTooFew;
    onTooFew = null;
    if (task != null) {
      task.run();
    }
  }

  /** Names the endpoint whose rails come first whatever their latency, or none. */
  public void prefer(@Nullable String name) {
    preferred = name;
  }

  boolean isPreferred(ActiveRail rail) {
    return rail.name().equals(preferred);
  }

  public int poll() {
    int done = 0;
    for (Port port : ports) {
      done += port.poll();
    }
    return done;
  }

  /** Arms every port. Returns false if one has work already. */
  public boolean arm() {
    for (Port port : ports) {
      if (!port.arm()) {
        return false;
      }
    }
    return true;
  }

  List<Port> all() {
    return List.of(ports);
  }

  Map<String, String> addresses() {
    Map<String, String> addresses = new LinkedHashMap<>();
    for (Port port : ports) {
      addresses.put(port.name(), port.address());
    }
    return addresses;
  }

  void add(Port port) {
    ports = Stream.concat(Arrays.stream(ports), Stream.of(port)).toArray(Port[]::new);
  }

  void remove(Port port) {
    ports = Arrays.stream(ports).filter(other -> !other.equals(port)).toArray(Port[]::new);
  }
}
