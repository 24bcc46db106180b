package org.canele.strategies.fifo;

import org.canele.core.strategy.Gate;
import org.canele.core.strategy.Strategy;
import org.osgi.service.component.annotations.Component;

/** One record to a packet, first in first out: the baseline that other strategies are held to. */
@Component
public final class DefaultStrategy implements Strategy {
  @Override
  public String name() {
    return "default";
  }

  @Override
  public void pack(Gate gate) {
    Gate.Send send = gate.firstSend();
    if (!gate.packControl() && send != null) {
      gate.pack(send);
    }
  }
}
