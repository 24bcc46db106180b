package org.canele.engine.request;

import org.canele.engine.progress.Progress;
import org.canele.engine.progress.Threads;

/** What all requests of one engine share. */
public record RequestContext(int rank, Progress progress, Threads threads) {}
