package org.canele.coll.run;

import static java.util.Objects.requireNonNull;

import java.util.List;
import org.canele.CaneleException;
import org.canele.CaneleException.Reason;
import org.canele.Request;
import org.canele.coll.spi.Step.Exchange;
import org.canele.coll.spi.Step.Transfer;

/**
 * Takes a run to its end on the caller's thread. Where it is safe, a message is a blocking call of
 * the engine, which makes no request (benchmark collectives).
 */
final class Foreground {
  private static final String INTERRUPTED = "it was interrupted";

  private final Run run;

  /** Whether an interrupt is put off until the end. Otherwise it spoils the run. */
  private final boolean patient;

  private boolean interrupted;

  private Foreground(Run run, boolean patient) {
    this.run = run;
    this.patient = patient;
  }

  static void complete(Run run) throws InterruptedException {
    if (new Foreground(run, false).takeSteps()) {
      String call = name(run);
      run.end();
      throw new InterruptedException(call + " was interrupted");
    }
    end(run);
  }

  static void completePatiently(Run run) {
    if (new Foreground(run, true).takeSteps()) {
      Thread.currentThread().interrupt();
    }
    end(run);
  }

  private static void end(Run run) {
    if (!run.hasFailed()) {
      run.end();
      return;
    }
    String call = name(run);
    Fault fault = requireNonNull(run.end());
    throw new CaneleException(fault.reason(), call + " failed: " + fault.message(), fault.cause());
  }

  private static String name(Run run) {
    return "rank " + run.context().self + ": " + run.describe();
  }

  /** Returns whether the thread was interrupted. */
  private boolean takeSteps() {
    try {
      if (run.awaitsChannel()) {
        awaitChannel();
      }
      for (Exchange step = run.nextExchange(); step != null; step = run.nextExchange()) {
        exchange(step);
      }
    } catch (Error error) {
      run.abort(error);
      throw error;
    }
    return interrupted;
  }

  private void awaitChannel() {
    do {
      try {
        run.context().joining().join();
        return;
      } catch (InterruptedException stop) {
        interrupted = true;
      }
    } while (patient);
    cancelExchange();
  }

  private void exchange(Exchange step) {
    if (step.sends().size() == 1 && step.receives().isEmpty()) {
      send(step.sends().getFirst());
      return;
    }
    // Even a small send may have to wait for its receive, so beside a receive it must not block.
    if (step.sends().size() <= 1
        && step.receives().size() == 1
        && (step.sends().isEmpty() || run.trySend(step.sends().getFirst()))) {
      receive(step.receives().getFirst());
      return;
    }
    run.startSends(step);
    run.startReceives(step);
    // Sends first: a peer may be waiting to hear that one has failed.
    await(run.sends);
    run.settleSends(step);
    await(run.receives);
    run.settleReceives(step);
  }

  private void send(Transfer send) {
    do {
      try {
        run.sendBlocking(send);
        return;
      } catch (InterruptedException withdrawn) {
        interrupted = true;
      }
    } while (patient);
    run.sendFailed(send, new CaneleException(Reason.CANCELLED, INTERRUPTED));
  }

  private void receive(Transfer receive) {
    do {
      try {
        run.receiveBlocking(receive);
        return;
      } catch (InterruptedException withdrawn) {
        interrupted = true;
      }
    } while (patient);
    run.receiveFailed(receive, new CaneleException(Reason.CANCELLED, INTERRUPTED));
  }

  /** Waits until all have ended. */
  private void await(List<Request> requests) {
    int ended = 0;
    while (ended < requests.size()) {
      try {
        requests.get(ended).join();
        ended++;
      } catch (CaneleException settledLater) {
        ended++;
      } catch (InterruptedException stop) {
        interrupted = true;
        if (!patient) {
          cancelExchange();
        }
      }
    }
  }

  private void cancelExchange() {
    run.spoil(new Fault(Reason.CANCELLED, run.context().self, INTERRUPTED, null));
    run.receives.reversed().forEach(Request::cancel);
    run.sends.reversed().forEach(Request::cancel);
  }
}
