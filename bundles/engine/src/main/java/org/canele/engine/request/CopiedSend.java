package org.canele.engine.request;

import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;
import org.canele.Request;
import org.canele.Status;
import org.canele.engine.progress.Progress;

/** The handle of a send whose bytes were copied before its call returned. It has succeeded. */
public final class CopiedSend implements Request {
  private final RequestContext context;
  private final long tag;
  private final int size;

  public CopiedSend(RequestContext context, long tag, int size) {
    this.context = context;
    this.tag = tag;
    this.size = size;
  }

  @Override
  public boolean test() {
    Progress progress = context.progress;
    if (progress.hasBursts()) {
      progress.endBursts();
    }
    return true;
  }

  @Override
  public void join() {
    test();
  }

  @Override
  public Status await() {
    join();
    return status();
  }

  @Override
  public Status await(Duration timeout) {
    Objects.requireNonNull(timeout, "the timeout is null");
    return await();
  }

  @Override
  public boolean cancel() {
    return false;
  }

  @Override
  public void onCompletion(Consumer<? super Request> callback) {
    Objects.requireNonNull(callback, "the callback is null");
    context.threads.callBack(() -> context.failures.watch(callback, this, false));
  }

  @Override
  public CompletionStage<Status> toStage() {
    CompletableFuture<Status> stage = new CompletableFuture<>();
    onCompletion(_ -> stage.complete(status()));
    return stage;
  }

  public Status status() {
    return new Status(context.rank, tag, size);
  }
}
