package org.canele.engine.request;

import org.canele.engine.progress.CoarseClock;
import org.canele.engine.progress.Progress;
import org.canele.engine.progress.Threads;

/** What all requests of one engine share. */
public record RequestContext(
    int rank, Progress progress, Threads threads, CoarseClock clock, FailureLog failures) {
  public RequestContext(int rank, Progress progress, Threads threads) {
    this(rank, progress, threads, progress.clock(), new FailureLog(rank, progress, threads));
  }
}
