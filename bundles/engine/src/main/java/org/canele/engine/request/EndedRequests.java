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

/** The engine's completion queue. Its methods take the lock themselves. */
public final class EndedRequests implements CompletionQueue, Awaitable {
  private final RequestContext context;
  private final Queue<Request> ended = new ArrayDeque<>();
  private final Sleepers sleepers = new Sleepers();

  public EndedRequests(RequestContext context) {
    this.context = context;
  }

  @Override
  public void add(Request request) {
    if (request instanceof BaseRequest own && own.context.equals(context)) {
      context.progress().locked(() -> own.whenEnded(() -> offer(request)));
    } else if (request instanceof CopiedSend) {
      context.progress().locked(() -> offer(request));
    } else {
      request.onCompletion(_ -> context.progress().locked(() -> offer(request)));
    }
  }

  private void offer(Request request) {
    ended.add(request);
    sleepers.wakeAll();
  }

  @Override
  public Optional<Request> poll() {
    context.progress().enter();
    try {
      context.progress().pollOnce();
      return Optional.ofNullable(ended.poll());
    } finally {
      context.progress().leave();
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
    context.progress().enter();
    try {
      if (context.progress().await(this, timeoutNs) == Progress.Outcome.INTERRUPTED) {
        throw new InterruptedException("the wait on a completion queue was interrupted");
      }
      return Optional.ofNullable(ended.poll());
    } finally {
      context.progress().leave();
    }
  }

  @Override
  public boolean isReady() {
    return !ended.isEmpty();
  }

  @Override
  public Sleepers sleepers() {
    return sleepers;
  }
}
