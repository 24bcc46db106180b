package org.canele.engine;

import org.canele.engine.gate.Agenda;
import org.canele.engine.progress.Mailbox;
import org.canele.engine.progress.Work;
import org.canele.engine.rail.Endpoints;

/** One turn of the engine: events from other threads, then the drivers, then the gates. */
record Traffic(Mailbox mailbox, Endpoints endpoints, Agenda agenda) implements Work {
  @Override
  public int poll() {
    int done = mailbox.hasMail ? mailbox.deliver() : 0;
    done += endpoints.poll();
    agenda.serveAll();
    return done;
  }

  @Override
  public boolean arm() {
    agenda.settleAcks();
    return !mailbox.hasMail && endpoints.arm();
  }
}
