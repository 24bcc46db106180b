package org.canele.engine.match;

import java.util.function.Consumer;
import org.canele.engine.request.Seeker;

/** A handler that claims every message of some tags which no posted receive takes. */
public final class Service implements Seeker {
  private final long tag;
  private final boolean masked;
  final Consumer<Arrival> handler;
  boolean ended;

  public Service(long tag, boolean masked, Consumer<Arrival> handler) {
    this.tag = tag;
    this.masked = masked;
    this.handler = handler;
  }

  @Override
  public long tag() {
    return tag;
  }

  @Override
  public boolean isMasked() {
    return masked;
  }

  @Override
  public boolean isWaiting() {
    return !ended;
  }
}
