package org.canele.engine;

import java.util.Map;
import org.canele.core.job.ControlLink;
import org.canele.engine.gate.Gates;
import org.canele.engine.progress.Mailbox;

/** Brings what the control link hears, on its own threads, to the gates. */
record PeerNews(Mailbox mailbox, Gates gates) implements ControlLink.Listener {
  @Override
  public void advertised(int peer, Map<String, String> addresses) {
    Map<String, String> copy = Map.copyOf(addresses);
    mailbox.post(() -> gates.advertised(peer, copy));
  }

  @Override
  public void ended(int peer, String cause) {
    mailbox.post(() -> gates.ended(peer, cause));
  }
}
