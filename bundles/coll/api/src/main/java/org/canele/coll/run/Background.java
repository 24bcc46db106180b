package org.canele.coll.run;

import java.util.List;
import org.canele.CaneleException;
import org.canele.CaneleException.Reason;
import org.canele.Request;
import org.canele.Status;
import org.canele.coll.spi.Step.Exchange;
import org.canele.core.engine.Operation;
import org.canele.core.engine.Steps;

/** Takes a run to its end in the engine's steps, on whichever thread drives the engine. */
final class Background {
  private final Run run;
  private final Context context;
  private final long number;
  private final Steps steps;
  private final Operation operation;
  private final Status success;

  private Background(Run run, Steps steps) {
    this.run = run;
    this.context = run.context();
    this.number = run.number();
    this.steps = steps;
    this.operation = steps.newOperation(run.describe());
    this.success = new Status(context.self, 0, 0);
  }

  static Request start(Run run, Steps steps) {
    Background background = new Background(run, steps);
    background.context.hold(background.number);
    try {
      if (run.awaitsChannel()) {
        steps.after(List.of(background.context.joining()), background::advance);
      } else {
        background.advance();
      }
    } catch (Error error) {
      run.abort(error);
      background.context.release(background.number);
      throw error;
    }
    return background.operation;
  }

  private void advance() {
    Exchange step = run.nextExchange();
    if (step == null) {
      finish();
      return;
    }
    run.startReceives(step);
    run.startSends(step);
    // Sends first: a peer may be waiting to hear that one has failed.
    steps.after(run.sends, () -> sent(step));
  }

  private void sent(Exchange step) {
    run.settleSends(step);
    steps.after(run.receives, () -> received(step));
  }

  private void received(Exchange step) {
    run.settleReceives(step);
    advance();
  }

  private void finish() {
    Fault fault = run.end();
    if (fault == null) {
      operation.succeed(success);
    } else {
      // The engine takes a cancellation for the program's own wish, and would not count it as lost.
      boolean byAnother = fault.reason() == Reason.CANCELLED && fault.culprit() != context.self;
      Reason reason = byAnother ? Reason.REFUSED : fault.reason();
      operation.fail(new CaneleException(reason, fault.message(), fault.cause()));
    }
    context.release(number);
  }
}
