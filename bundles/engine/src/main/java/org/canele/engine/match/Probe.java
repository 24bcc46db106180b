package org.canele.engine.match;

import static java.util.Objects.requireNonNull;

import org.canele.engine.request.ReceiveRequest;
import org.canele.engine.request.RequestContext;
import org.jspecify.annotations.Nullable;

/** A receive with no memory, which ends as soon as it has found a message. */
public final class Probe extends ReceiveRequest {
  private @Nullable Arrival arrival;

  public Probe(RequestContext context) {
    super(context);
  }

  void found(Arrival found) {
    arrival = found;
    end(null);
  }

  public Arrival arrival() {
    return requireNonNull(arrival);
  }
}
