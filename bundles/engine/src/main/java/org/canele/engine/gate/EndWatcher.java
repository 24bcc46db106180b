package org.canele.engine.gate;

import java.util.function.IntConsumer;

/** What an interface does when a peer ends or restarts. Both are called with the lock held. */
public record EndWatcher(IntConsumer ended, IntConsumer restarted) {}
