package org.canele.coll.run;

import static java.util.Objects.requireNonNull;

import java.util.ArrayList;
import java.util.List;
import org.canele.CaneleException;
import org.canele.CaneleException.Reason;
import org.canele.Request;
import org.canele.Status;
import org.canele.coll.spi.Span;
import org.canele.coll.spi.Step;
import org.canele.coll.spi.Step.Exchange;
import org.canele.coll.spi.Step.Transfer;
import org.canele.core.engine.Operation;
import org.canele.reduce.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * One call on its way through its schedule. It never waits for a request: {@link Foreground} or
 * {@link Background} does. One thread at a time has it, and it is used again for later calls.
 *
 * <p>A failure <em>spoils</em> the run: it takes no more steps, and {@link Withdrawal} answers for
 * them. A send to a rank that has gone is the exception, since no data is the worse for it.
 */
final class Run {
  /** The requests of the exchange under way, in the order of its lists. */
  final List<Request> sends = new ArrayList<>();

  final List<Request> receives = new ArrayList<>();

  private final Runs pool;
  private final Workspace workspace = new Workspace();
  private @Nullable Context context;
  private List<Step> steps = List.of();
  private int next;
  private long number;
  private long tag;
  private @Nullable Fault fault;
  private boolean spoiled;

  Run(Runs pool) {
    this.pool = pool;
  }

  Call call() {
    return workspace.call;
  }

  Run reducing(Reduction reduction, long @Nullable [] counts) {
    call().setReduction(reduction, counts);
    return this;
  }

  Context context() {
    return requireNonNull(context);
  }

  String describe() {
    return "the " + call().collective + " on the group '" + context().name() + "'";
  }

  /** From here on the call counts, and must reach {@link #end}. */
  void begin(Context group, Plan plan) {
    number = group.begin();
    tag = Tags.message(number, plan.signature());
    context = group;
    steps = plan.schedule().steps();
    next = 0;
    if (group.isPastLimit(number)) {
      spoil(Fault.ofLimit(group.limit()));
      return;
    }
    long bytes = plan.schedule().scratchBytes();
    try {
      workspace.reserve(bytes);
    } catch (OutOfMemoryError none) {
      spoil(
          new Fault(Reason.LIMIT, group.self, "no room for " + bytes + " bytes to work in", none));
    }
  }

  long number() {
    return number;
  }

  /** Tells whether the call must wait for its group's channel before it takes a step. */
  boolean awaitsChannel() {
    return !spoiled && !context().isJoined();
  }

  /** Takes the steps that need no message. Returns the next that does, or null at the end. */
  @Nullable Exchange nextExchange() {
    try {
      while (!spoiled && next < steps.size()) {
        Step step = steps.get(next++);
        if (step instanceof Exchange exchange) {
          return exchange;
        } else if (step instanceof Step.Combine combine) {
          workspace.combine(combine);
        } else if (step instanceof Step.Copy copy) {
          workspace.copy(copy.from(), copy.to());
        }
      }
    } catch (RuntimeException | Error thrown) {
      spoil(Fault.ofMemory(context().self, thrown));
    }
    return null;
  }

  void sendBlocking(Transfer send) throws InterruptedException {
    Span span = send.span();
    try {
      context()
          .space()
          .send(peer(send), tag, workspace.memory(span), span.offset(), span.length(), 0, false);
    } catch (RuntimeException failure) {
      sendFailed(send, failure);
    }
  }

  /** Returns false if the message must be started after all, which reports any failure too. */
  boolean trySend(Transfer send) {
    Span span = send.span();
    try {
      return context()
          .space()
          .trySend(peer(send), tag, workspace.memory(span), span.offset(), span.length());
    } catch (CaneleException closed) {
      return false;
    }
  }

  void receiveBlocking(Transfer receive) throws InterruptedException {
    Span span = receive.span();
    Object memory = workspace.memory(span);
    try {
      arrived(
          receive,
          context()
              .space()
              .receive(peer(receive), tag, true, memory, span.offset(), span.length(), 0));
    } catch (RuntimeException failure) {
      receiveFailed(receive, failure);
    }
  }

  void startSends(Exchange exchange) {
    for (int i = 0; i < exchange.sends().size(); i++) {
      Transfer send = exchange.sends().get(i);
      Span span = send.span();
      Object memory = workspace.memory(span);
      try {
        sends.add(
            context()
                .space()
                .startSend(peer(send), tag, memory, span.offset(), span.length(), 0, false));
      } catch (RuntimeException failure) {
        sends.add(failed(failure));
      }
    }
  }

  void startReceives(Exchange exchange) {
    for (int i = 0; i < exchange.receives().size(); i++) {
      Transfer receive = exchange.receives().get(i);
      Span span = receive.span();
      Object memory = workspace.memory(span);
      try {
        receives.add(
            context()
                .space()
                .startReceive(peer(receive), tag, true, memory, span.offset(), span.length(), 0));
      } catch (RuntimeException failure) {
        receives.add(failed(failure));
      }
    }
  }

  private Request failed(RuntimeException failure) {
    Operation request = context().steps.newOperation("a message");
    request.fail(
        failure instanceof CaneleException ours
            ? ours
            : new CaneleException(Reason.MEMORY, failure.toString(), failure));
    return request;
  }

  /** Reads the outcome of the sends, which have all ended. */
  void settleSends(Exchange exchange) {
    for (int i = 0; i < sends.size(); i++) {
      try {
        sends.get(i).join();
      } catch (CaneleException failure) {
        sendFailed(exchange.sends().get(i), failure);
      } catch (InterruptedException impossible) {
        throw new AssertionError("a send that had ended was waited for", impossible);
      }
    }
    sends.clear();
  }

  /** Reads the outcome of the receives, which have all ended. */
  void settleReceives(Exchange exchange) {
    for (int i = 0; i < receives.size(); i++) {
      try {
        arrived(exchange.receives().get(i), receives.get(i).await());
      } catch (CaneleException failure) {
        receiveFailed(exchange.receives().get(i), failure);
      } catch (InterruptedException impossible) {
        throw new AssertionError("a receive that had ended was waited for", impossible);
      }
    }
    receives.clear();
  }

  private void arrived(Transfer receive, Status status) {
    if (status.tag() != tag || status.size() != receive.span().length()) {
      spoil(Fault.ofArrival(context().self, status, tag, receive.span().length()));
    }
  }

  void sendFailed(Transfer send, RuntimeException failure) {
    Fault why = Fault.ofMessage(context().self, peer(send), failure);
    if (why.reason() == Reason.PEER_GONE) {
      fault = fault == null ? why : fault;
    } else {
      spoil(why);
      withdrawal().withhold(send);
    }
  }

  void receiveFailed(Transfer receive, RuntimeException failure) {
    Fault why = Fault.ofMessage(context().self, peer(receive), failure);
    spoil(why);
    if (!(failure instanceof CaneleException) || why.reason() == Reason.CANCELLED) {
      withdrawal().discard(receive);
    }
  }

  void spoil(Fault why) {
    if (!spoiled) {
      spoiled = true;
      fault = why;
    }
  }

  /** Ends the call, which has no request under way, and gives this run away. */
  @Nullable Fault end() {
    Fault outcome = fault == null ? null : context().failed(number, fault);
    // Past the limit the call fails on all members, with no word from this one.
    if (spoiled && !context().isPastLimit(number)) {
      withdrawal().from(steps.subList(next, steps.size()));
    }
    context().end();
    context = null;
    fault = null;
    spoiled = false;
    workspace.clear();
    pool.give(this);
    return outcome;
  }

  /**
   * Ends a call that an {@link Error} has stopped at an unknown step. Nothing can answer for its
   * messages, so it and all later calls fail on every member. The run is not used again.
   */
  void abort(Error error) {
    context().limit(new Limit(number, context().self, false));
    context().failed(number, Fault.ofMemory(context().self, error));
    context().end();
  }

  boolean hasFailed() {
    return fault != null;
  }

  private Withdrawal withdrawal() {
    Fault why = requireNonNull(fault);
    return new Withdrawal(context(), number, Tags.notice(tag, why.reason(), why.culprit()));
  }

  private int peer(Transfer transfer) {
    return context().jobRank(transfer.member());
  }
}
