package org.canele.engine.request;

import java.util.ArrayList;
import java.util.List;
import org.canele.Request;
import org.canele.engine.progress.Awaitable;
import org.canele.engine.progress.Progress;
import org.canele.engine.progress.Progress.Outcome;
import org.canele.engine.progress.Sleepers;
import org.jspecify.annotations.Nullable;

/** One wait for whichever of several requests ends first. */
public final class AnyOf implements Awaitable {
  private final RequestContext context;
  private final List<? extends @Nullable Request> requests;
  private final Sleepers sleepers = new Sleepers();
  private final List<BaseRequest> watched = new ArrayList<>();
  private boolean ready;

  public AnyOf(RequestContext context, List<? extends @Nullable Request> requests) {
    this.context = context;
    this.requests = requests;
  }

  /** See {@link org.canele.core.engine.Engine#awaitAny}. It takes the lock itself. */
  public int await(long timeoutNs) throws InterruptedException {
    Progress progress = context.progress;
    progress.enter();
    try {
      if (timeoutNs <= 0 || progress.hasBursts()) {
        progress.pollOnce();
      }
      int first = firstEnded();
      if (first >= 0 || timeoutNs <= 0) {
        return first;
      }
      if (listenAndWait(timeoutNs) == Outcome.INTERRUPTED) {
        throw new InterruptedException("the wait for one of several requests was interrupted");
      }
      return firstEnded();
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  private int firstEnded() {
    for (int i = 0; i < requests.size(); i++) {
      Request request = requests.get(i);
      if (request != null && BaseRequest.pending(request, context) == null) {
        return i;
      }
    }
    return -1;
  }

  private Outcome listenAndWait(long timeoutNs) {
    Runnable listener =
        () -> {
          ready = true;
          sleepers.wakeAll();
        };
    for (Request request : requests) {
      if (request instanceof BaseRequest own) {
        watched.add(own);
        own.whenEnded(listener);
      }
    }
    try {
      return watched.isEmpty() ? Outcome.READY : context.progress.await(this, timeoutNs);
    } finally {
      watched.forEach(request -> request.removeListener(listener));
    }
  }

  /** Returns the requests of a wait that has begun. */
  public List<BaseRequest> watched() {
    return watched;
  }

  @Override
  public boolean isReady() {
    return ready;
  }

  @Override
  public Sleepers sleepers() {
    return sleepers;
  }
}
