package org.canele.engine;

import java.util.Map;
import org.canele.core.control.ControlLink;
import org.canele.engine.gate.Gates;
import org.canele.engine.progress.Mailbox;
import org.canele.engine.rail.Advert;

/** Brings what the control link hears, on its own threads, to the gates. */
record PeerNews(Mailbox mailbox, Gates gates, Runnable reconfigure)
    implements ControlLink.Listener {
  @Override
  public void advertised(int peer, Map<String, String> addresses) {
    try {
      Advert advert = Advert.of(addresses);
      mailbox.post(() -> gates.advertised(peer, advert));
    } catch (NumberFormatException garbled) {
      ended(peer, "has broken the protocol by sending a garbled advert");
    }
  }

  @Override
  public void ended(int peer, String cause) {
    mailbox.post(() -> gates.ended(peer, cause));
  }

  @Override
  public void reconfigured() {
    mailbox.post(reconfigure);
  }
}
