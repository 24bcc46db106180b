package org.canele.engine.request;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.TimeUnit;
import org.canele.CompletionQueue;
import org.canele.Request;
import org.canele.engine.progress.Awaitable;
import org.canele.engine.progress.Progress;
import org.canele.engine.progress.Sleepers;
import org.jspecify.annotations.Nullable;

/** The engine's completion queue. Its methods take the lock themselves. */
public final class EndedRequests implements CompletionQueue, Awaitable {
  private final RequestContext context;
  private final Queue<Request> ended = new ArrayDeque<>();
  private final Sleepers sleepers = new Sleepers();
  private @Nullable Failure hopeless;

  public EndedRequests(RequestContext context) {
    this.context = context;
  }

  @Override
  public void add(Request request) {
    if (request instanceof BaseRequest own && own.context.equals(context)) {
      context.progress.locked(() -> own.whenEnded(() -> offer(request)));
    } else if (request instanceof CopiedSend) {
      context.progress.locked(() -> offer(request));
    } else {
      request.onCompletion(_ -> context.progress.locked(() -> offer(request)));
    }
  }

  private void offer(Request request) {
    ended.add(request);
    sleepers.wakeAll();
  }

  @Override
  public Optional<Request> poll() {
    Progress progress = context.progress;
    progress.enter();
    try {
      progress.pollOnce();
      return Optional.ofNullable(ended.poll());
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  @Override
  public Optional<Request> poll(Duration timeout) throws InterruptedException {
    return next(TimeUnit.NANOSECONDS.convert(timeout));
  }

  @Override
  public Request take() throws InterruptedException {
    return next(Progress.FOREVER).orElseThrow();
  }

  private Optional<Request> next(long timeoutNs) throws InterruptedException {
    Progress progress = context.progress;
    progress.enter();
    try {
      if (progress.await(this, timeoutNs) == Progress.Outcome.INTERRUPTED) {
        throw new InterruptedException("the wait on a completion queue was interrupted");
      }
      Failure why = hopeless;
      hopeless = null;
      if (why != null && ended.isEmpty()) {
        throw why.toException(context.rank, "the wait on a completion queue");
      }
      return Optional.ofNullable(ended.poll());
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  /** Has one thread that waits here throw. Called with the lock held. */
  public void failWaiter(Failure why) {
    hopeless = why;
    sleepers.wakeAll();
  }

  @Override
  public boolean isReady() {
    return !ended.isEmpty() || hopeless != null;
  }

  @Override
  public Sleepers sleepers() {
    return sleepers;
  }
}
