package org.canele.engine.gate;

import org.canele.engine.match.Arrival;
import org.canele.engine.request.ReceiveRequest;

/** A whole message in engine memory. It holds its sender's credit until it is received. */
final class EagerArrival extends Arrival {
  private final GateContext context;
  private final Route origin;

  EagerArrival(GateContext context, Route origin, int source, long tag, byte[] bytes) {
    super(source, tag, bytes.length, bytes, context.clock.stamp());
    this.context = context;
    this.origin = origin;
  }

  @Override
  protected void transfer(ReceiveRequest receive) {
    context.fill(receive, bytes());
    origin.refund(bytes().length);
  }

  @Override
  public void refuse() {
    withdraw();
  }
}
