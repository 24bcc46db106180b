package org.canele.coll.run;

import org.canele.CaneleException;
import org.canele.Request;
import org.canele.Status;
import org.canele.coll.spi.Step.Exchange;
import org.canele.core.engine.Operation;
import org.canele.core.engine.Steps;

/** Takes a run to its end in the engine's steps, on whichever thread drives the engine. */
final class Background {
  private final Run run;
  private final Steps steps;
  private final Operation operation;
  private final Status success;

  private Background(Run run, Steps steps) {
    this.run = run;
    this.steps = steps;
    this.operation = steps.newOperation(run.describe());
    this.success = new Status(run.context().self, 0, 0);
  }

  static Request start(Run run, Steps steps) {
    Background background = new Background(run, steps);
    background.advance();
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
      operation.fail(new CaneleException(fault.reason(), fault.message(), fault.cause()));
    }
  }
}
