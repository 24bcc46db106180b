package org.canele.engine.gate;

import java.lang.foreign.MemorySegment;
import org.canele.engine.match.Arrival;
import org.canele.engine.request.ReceiveRequest;

/** A whole message in engine memory. It holds its sender's credit until it is received. */
final class EagerArrival extends Arrival {
  private final Route origin;

  EagerArrival(Route origin, int source, long tag, byte[] bytes, int stamp) {
    super(source, tag, bytes.length, bytes, stamp);
    this.origin = origin;
  }

  @Override
  protected void transfer(ReceiveRequest receive) {
    receive.fill(MemorySegment.ofArray(bytes()), 0);
    origin.refund(bytes().length);
  }

  @Override
  public void refuse() {
    withdraw();
  }
}
