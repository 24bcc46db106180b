package org.canele.engine.rail;

import org.canele.core.job.ControlLink;
import org.canele.engine.packet.Wrappers;
import org.canele.engine.progress.Mailbox;
import org.canele.engine.progress.Threads;

/** What the rails of all gates share. */
public record RailContext(
    int rank,
    ControlLink link,
    Endpoints endpoints,
    Wrappers wrappers,
    Mailbox mailbox,
    Threads threads,
    long unreachableSeconds) {}
