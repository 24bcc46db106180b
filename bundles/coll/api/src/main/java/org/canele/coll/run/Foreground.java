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

  private Foreground() {}

  static void complete(Run run) throws InterruptedException {
    boolean uninterrupted = true;
    for (Exchange step = run.nextExchange(); step != null; step = run.nextExchange()) {
      uninterrupted = exchange(run, step);
    }
    if (!run.hasFailed()) {
      run.end();
      return;
    }
    String call = "rank " + run.context().self + ": " + run.describe();
    Fault fault = requireNonNull(run.end());
    if (!uninterrupted) {
      throw new InterruptedException(call + " was interrupted");
    }
    throw new CaneleException(fault.reason(), call + " failed: " + fault.message(), fault.cause());
  }

  /** Returns false if the thread was interrupted, which spoils the run. */
  private static boolean exchange(Run run, Exchange step) {
    if (step.sends().size() == 1 && step.receives().isEmpty()) {
      return send(run, step.sends().getFirst());
    }
    // Even a small send may have to wait for its receive, so beside a receive it must not block.
    if (step.sends().size() <= 1
        && step.receives().size() == 1
        && (step.sends().isEmpty() || run.trySend(step.sends().getFirst()))) {
      return receive(run, step.receives().getFirst());
    }
    run.startSends(step);
    run.startReceives(step);
    // Sends first: a peer may be waiting to hear that one has failed.
    boolean uninterrupted = await(run, run.sends);
    run.settleSends(step);
    uninterrupted &= await(run, run.receives);
    run.settleReceives(step);
    return uninterrupted;
  }

  private static boolean send(Run run, Transfer send) {
    try {
      run.sendBlocking(send);
      return true;
    } catch (InterruptedException withdrawn) {
      run.sendFailed(send, new CaneleException(Reason.CANCELLED, INTERRUPTED));
      return false;
    }
  }

  private static boolean receive(Run run, Transfer receive) {
    try {
      run.receiveBlocking(receive);
      return true;
    } catch (InterruptedException withdrawn) {
      run.receiveFailed(receive, new CaneleException(Reason.CANCELLED, INTERRUPTED));
      return false;
    }
  }

  /** Waits until all have ended. An interrupt cancels what it can of the whole exchange. */
  private static boolean await(Run run, List<Request> requests) {
    boolean uninterrupted = true;
    int ended = 0;
    while (ended < requests.size()) {
      try {
        requests.get(ended).join();
        ended++;
      } catch (CaneleException settledLater) {
        ended++;
      } catch (InterruptedException stop) {
        uninterrupted = false;
        run.spoil(new Fault(Reason.CANCELLED, run.context().self, INTERRUPTED, null));
        run.receives.reversed().forEach(Request::cancel);
        run.sends.reversed().forEach(Request::cancel);
      }
    }
    return uninterrupted;
  }
}
