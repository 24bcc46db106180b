package org.canele.engine.request;

import org.canele.engine.progress.CoarseClock;
import org.canele.engine.progress.Progress;
import org.canele.engine.progress.Threads;

/** What all requests of one engine share. */
public final class RequestContext {
  public final int rank;
  public final Progress progress;
  public final Threads threads;
  public final FailureLog failures;
  final CoarseClock clock;

  public RequestContext(int rank, Progress progress, Threads threads) {
    this.rank = rank;
    this.progress = progress;
    this.threads = threads;
    failures = new FailureLog(rank, progress, threads);
    clock = progress.clock();
  }
}
