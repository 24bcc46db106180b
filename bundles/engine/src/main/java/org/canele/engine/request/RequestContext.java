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

  /** A record's own equals is linked at run time, which no start-up cache can hold. */
  boolean isOfSameEngine(RequestContext other) {
    return progress.equals(other.progress);
  }
}
