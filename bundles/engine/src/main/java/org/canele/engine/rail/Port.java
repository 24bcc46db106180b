package org.canele.engine.rail;

import java.util.HashSet;
import java.util.Set;
import java.util.function.Consumer;
import org.canele.core.driver.Endpoint;
import org.canele.core.driver.Profile;

/**
 * An open endpoint, and whether it needs polling. One that carries traffic is polled on every turn.
 * One that only stands by stays armed, so that its system calls cost the others nothing.
 */
public final class Port {
  private final Endpoint endpoint;
  private final String name;
  private final String address;
  private final Profile profile;
  private final Consumer<Throwable> onFault;

  /** The gates that send their packets here, and the pieces under way. */
  private int users;

  /** The rails that have been started and not closed, for an engine that fails half way. */
  final Set<ActiveRail> started = new HashSet<>();

  /** Whoever gives the driver more to watch than it had when it was armed clears this. */
  boolean armed;

  private boolean closed;
  private volatile boolean woken;

  Port(Endpoint endpoint, Consumer<Throwable> onFault) {
    this.endpoint = endpoint;
    this.name = endpoint.name();
    this.address = endpoint.address();
    this.profile = endpoint.profile();
    this.onFault = onFault;
  }

  Endpoint endpoint() {
    return endpoint;
  }

  String name() {
    return name;
  }

  String address() {
    return address;
  }

  Profile profile() {
    return profile;
  }

  boolean isClosed() {
    return closed;
  }

  void addUsers(int change) {
    users += change;
  }

  /** Called without the lock. */
  void wake() {
    woken = true;
  }

  /** The driver has thrown. */
  void fault(Throwable cause) {
    onFault.accept(cause);
  }

  int poll() {
    if (woken) {
      woken = false;
    } else if (users == 0 && armed) {
      return 0;
    }
    armed = false;
    try {
      int done = endpoint.poll();
      if (users == 0 && done == 0) {
        armed = endpoint.arm();
      }
      return done;
    } catch (RuntimeException | LinkageError cause) {
      fault(cause);
      return 0;
    }
  }

  boolean arm() {
    if (woken) {
      return false;
    }
    try {
      armed = armed || endpoint.arm();
    } catch (RuntimeException | LinkageError cause) {
      fault(cause);
    }
    return armed;
  }

  void markClosed() {
    closed = true;
  }
}
