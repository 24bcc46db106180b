package org.canele.engine;

import java.time.Duration;
import java.util.Collection;
import org.canele.CaneleException;
import org.canele.core.engine.Waits;
import org.canele.engine.block.Blocks;
import org.canele.engine.gate.Gates;
import org.canele.engine.progress.Mailbox;
import org.canele.engine.progress.Progress;
import org.canele.engine.progress.Progress.Outcome;
import org.canele.engine.rail.BoundDriver;
import org.canele.engine.request.EngineSteps;
import org.canele.engine.request.Failure;
import org.canele.engine.request.RequestContext;

/** The two ways in which an engine stops: in order, or after a fatal error. Both hold the lock. */
final class EngineShutdown {
  private final RequestContext context;
  private final EngineSteps steps;
  private final Gates gates;
  private final Collection<BoundDriver> drivers;
  private final Mailbox mailbox;
  private final Blocks blocks;
  private boolean stopped;

  /** {@code drivers} is a view of those that are bound. */
  EngineShutdown(
      RequestContext context,
      EngineSteps steps,
      Gates gates,
      Collection<BoundDriver> drivers,
      Mailbox mailbox,
      Blocks blocks) {
    this.context = context;
    this.steps = steps;
    this.gates = gates;
    this.drivers = drivers;
    this.mailbox = mailbox;
    this.blocks = blocks;
  }

  boolean hasStopped() {
    return stopped;
  }

  /** See {@link PacketEngine#shutdown}. */
  Outcome inOrder(Duration timeout) {
    if (stopped) {
      return Outcome.READY;
    }
    Progress progress = context.progress;
    long startNs = System.nanoTime();
    steps.announceShutdown();
    // A receive whose search is unanswered may have a message, and must not be given up yet.
    Outcome outcome =
        Settling.await(progress, timeout, () -> steps.allowsShutdown() && !gates.isSearching());
    gates.startLeaving();
    if (outcome == Outcome.READY) {
      outcome =
          Settling.await(
              progress, timeout.minusNanos(System.nanoTime() - startNs), gates::areFinished);
    }
    stopped = true;
    gates.stop();
    drivers.forEach(BoundDriver::detach);
    drivers.clear();
    mailbox.close();
    blocks.unlinkAll();
    // Operations learn here that their requests have failed.
    progress.runAllSteps();
    context.threads.stop();
    progress.stop();
    return outcome;
  }

  /**
   * Frees what a failed engine holds, in a process that goes on. Its state is in doubt, so what its
   * peers and the program's memory depend on comes first, and uses as little of it as it can.
   */
  void afterFailure(Throwable cause) {
    try {
      drivers.forEach(BoundDriver::abort);
      gates.tellOfStop();
    } finally {
      CaneleException failure = context.threads.stoppedBy(cause);
      context.failures.report(failure);
      gates.abort(new Failure(failure.reason(), Waits.withoutRank(failure), cause));
      blocks.unlinkAll();
      mailbox.close();
      context.threads.stop();
    }
  }
}
