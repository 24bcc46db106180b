package org.canele.engine.link;

import java.io.IOException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.canele.core.control.Causes;
import org.canele.core.driver.Endpoint;
import org.canele.core.driver.Rail;
import org.canele.engine.EngineContext;
import org.jspecify.annotations.Nullable;

/** Dials one address until a rail is made, with exponential backoff and a thread per attempt. */
final class Dial {
  private static final long FIRST_PAUSE_NS = TimeUnit.MILLISECONDS.toNanos(10);
  private static final long MAX_PAUSE_NS = TimeUnit.SECONDS.toNanos(2);
  private static final long MAX_PAUSE_WITH_ANOTHER_RAIL_NS = TimeUnit.SECONDS.toNanos(30);

  /** A few failures are usual while a peer replaces its driver. */
  private static final int FAILURES_BEFORE_WARNING = 4;

  /** With no rail at all the peer is often exiting, and its launcher needs seconds to say so. */
  private static final int FAILURES_BEFORE_WARNING_WITH_NO_RAIL = 10;

  private final EngineContext context;
  private final RailSet rails;
  private final Port port;
  final String address;

  private int failures;
  private boolean cancelled;
  private @Nullable Thread thread;
  private @Nullable Future<?> pause;

  Dial(EngineContext context, RailSet rails, Port port, String address) {
    this.context = context;
    this.rails = rails;
    this.port = port;
    this.address = address;
  }

  void attempt() {
    if (!cancelled) {
      Endpoint endpoint = port.endpoint;
      thread = context.threads.create("dial-" + port.name, () -> connect(endpoint));
      thread.start();
    }
  }

  void cancel() {
    cancelled = true;
    if (thread != null) {
      thread.interrupt();
    }
    if (pause != null) {
      pause.cancel(false);
    }
  }

  /** Runs without the lock. */
  private void connect(Endpoint endpoint) {
    try {
      Rail rail = endpoint.dial(rails.peer, address);
      if (!context.mailbox.post(() -> succeeded(rail))) {
        rail.close();
      }
    } catch (IOException | RuntimeException | LinkageError | OutOfMemoryError cause) {
      String reason = Causes.describe(cause);
      context.mailbox.post(() -> failed(reason));
    }
  }

  private void succeeded(Rail rail) {
    if (cancelled) {
      rail.close();
    } else {
      rails.connected(port, rail);
    }
  }

  private void failed(String reason) {
    if (cancelled) {
      return;
    }
    rails.noteFailure(port.name, reason);
    ActiveRail other = rails.best;
    int tolerated = other == null ? FAILURES_BEFORE_WARNING_WITH_NO_RAIL : FAILURES_BEFORE_WARNING;
    if (++failures >= tolerated && rails.isWanted()) {
      String topic = "dial " + port.name;
      String line = port.name + " cannot reach rank " + rails.peer + ": " + reason;
      if (other == null) {
        context.threads.warnOnce(topic, line + "; still trying");
      } else {
        context.threads.warnOncePerMachine(topic, line + "; using " + other.name());
      }
    }
    long longestNs = other == null ? MAX_PAUSE_NS : MAX_PAUSE_WITH_ANOTHER_RAIL_NS;
    long pauseNs = Math.min(longestNs, FIRST_PAUSE_NS << Math.min(failures - 1, 20));
    pause = context.mailbox.postAfter(pauseNs, this::attempt);
  }
}
