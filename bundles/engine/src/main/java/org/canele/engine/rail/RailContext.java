package org.canele.engine.rail;

import java.util.function.Supplier;
import org.canele.core.control.ControlLink;
import org.canele.engine.packet.Wrappers;
import org.canele.engine.progress.Mailbox;
import org.canele.engine.progress.Threads;
import org.canele.engine.settings.EngineSettings;

/** What the rails of all gates share. */
public record RailContext(
    int rank,
    long incarnation,
    ControlLink link,
    Endpoints endpoints,
    Wrappers wrappers,
    Mailbox mailbox,
    Threads threads,
    Supplier<EngineSettings> settings) {}
