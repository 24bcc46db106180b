package org.canele.engine.gate;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.canele.CaneleException.Reason;
import org.canele.core.engine.TagSpace;
import org.canele.engine.progress.Awaitable;
import org.canele.engine.progress.ProgramThreads;
import org.canele.engine.request.AnyOf;
import org.canele.engine.request.BaseRequest;
import org.canele.engine.request.EndedRequests;
import org.canele.engine.request.Failure;
import org.canele.engine.request.ReceiveRequest;
import org.canele.engine.request.RequestContext;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/**
 * Fails a wait that only this rank itself could end, once none of its threads can act. Such are a
 * receive from any rank when the others have ended, a receive from or a send to its own rank, and
 * one whose peer is in MPI's Finalize. It looks about once a second, so no call pays for it.
 */
public final class HopelessWaits {
  private static final Failure NO_SENDER =
      new Failure(
          Reason.PEER_GONE,
          "no other rank is left that could send it, and no other thread of this one can");
  private static final Failure ONLY_ITSELF =
      new Failure(Reason.PEER_GONE, "it waits for its own rank, where no other thread can act");

  private static final Failure FINALIZING =
      new Failure(Reason.PEER_GONE, "that rank has called Finalize");

  private static final int LOOKS_BEFORE_WARNING = 2;

  private final RequestContext context;
  private final GateContext gateContext;
  private final Gates gates;
  private final int size;
  private @Nullable ProgramThreads threads;
  private List<Awaitable> lastSuspects = List.of();
  private boolean hadChild;

  /** For how many looks only a child process has kept a wait from failing. */
  private int looksWithChild;

  public HopelessWaits(RequestContext context, GateContext gateContext, Gates gates, int size) {
    this.context = context;
    this.gateContext = gateContext;
    this.gates = gates;
    this.size = size;
  }

  /** Called with the lock held. */
  public void look() {
    if (gateContext.leaving) {
      return;
    }
    if (gateContext.leftMemberChannels) {
      gates.peers().forEach(gate -> gate.farewell.tellOfLeftChannels());
    }
    Map<Thread, Awaitable> waiters = context.progress.untimedWaiters();
    boolean alone = gates.peers().stream().filter(gate -> gate.ending != null).count() == size - 1;
    if (!waiters.isEmpty()) {
      // A peer that is stuck in its shutdown tells only the ranks that it is connected to.
      gates.peers().stream().filter(gate -> gate.awaited).forEach(gate -> gate.rails.use());
    }
    waiters.values().forEach(this::connectToSenders);
    List<Awaitable> suspects = alone ? allPending(waiters) : allIfHopeless(waiters);
    boolean unchanged = !suspects.isEmpty() && suspects.equals(lastSuspects);
    lastSuspects = suspects;
    if (!unchanged) {
      threads = null;
      return;
    }
    threads = threads == null ? new ProgramThreads() : threads;
    Set<Long> waiting = waiters.keySet().stream().map(Thread::threadId).collect(Collectors.toSet());
    if (!threads.haveStoodStill(waiting, !alone)) {
      looksWithChild = 0;
    } else if (!waitsForChild()) {
      // The thread that wakes may go on to end the other waits.
      fail(suspects.getFirst());
    }
  }

  /** The JDK does not tell whether the program acts on a child's end, so the user is told. */
  private boolean waitsForChild() {
    Optional<ProcessHandle> child = ProgramThreads.childProcess();
    if (child.isEmpty()) {
      // What the end of a child sets off shows in the threads by the next look.
      boolean justEnded = hadChild;
      hadChild = false;
      return justEnded;
    }
    hadChild = true;
    if (++looksWithChild == LOOKS_BEFORE_WARNING) {
      context.threads.warnOnce(
          "child process",
          "no rank and no thread is left to end a wait, which goes on until the child process "
              + child.get().pid()
              + " has ended");
    }
    return true;
  }

  /** Connected, a sender says when it has finished or falls silent. The next look finds another. */
  private void connectToSenders(Awaitable wait) {
    for (BaseRequest request : partsOf(wait)) {
      if (request instanceof ReceiveRequest receive
          && receive.isWaiting()
          && receive.source() == TagSpace.ANY_SOURCE) {
        // Ranks start after their own number, so that they do not all watch the same peer.
        livingSenders(receive)
            .boxed()
            .min(Comparator.comparingInt(rank -> Math.floorMod(rank - context.rank, size)))
            .ifPresent(rank -> ((PeerGate) gates.to(rank)).rails.use());
      }
    }
  }

  /** With no peer left nothing can end, whatever waits for it and however. */
  private List<Awaitable> allPending(Map<Thread, Awaitable> waiters) {
    if (waiters.values().stream().anyMatch(Awaitable::isReady)) {
      return List.of();
    }
    List<Awaitable> pending = new ArrayList<>();
    waiters.values().forEach(wait -> pending.addAll(hopelessPartsOf(wait)));
    if (pending.isEmpty()) {
      List<BaseRequest> others = new ArrayList<>(gateContext.channels.waitingReceives());
      others.addAll(gates.self().waitingSends());
      others.stream().filter(BaseRequest::hasListeners).forEach(pending::add);
    }
    if (pending.isEmpty()) {
      waiters.values().stream().filter(EndedRequests.class::isInstance).forEach(pending::add);
    }
    return pending;
  }

  /** A thread that waits for a peer can act, and so can a callback that a peer's message starts. */
  private List<Awaitable> allIfHopeless(Map<Thread, Awaitable> waiters) {
    List<Awaitable> hopeless = new ArrayList<>();
    boolean all = context.threads.pendingCallbacks() == 0 && gateContext.watchers.isEmpty();
    for (Awaitable wait : waiters.values()) {
      List<BaseRequest> parts = hopelessPartsOf(wait);
      all &= !parts.isEmpty();
      hopeless.addAll(parts);
    }
    return all ? hopeless : List.of();
  }

  /** Returns the requests that would end a wait, oldest first, or none unless all are hopeless. */
  private List<BaseRequest> hopelessPartsOf(Awaitable wait) {
    List<BaseRequest> parts = partsOf(wait);
    return parts.stream().allMatch(this::isHopeless) ? parts : List.of();
  }

  private static List<BaseRequest> partsOf(Awaitable wait) {
    return switch (wait) {
      case BaseRequest request when !wait.isReady() -> List.of(request);
      case AnyOf any when !wait.isReady() -> any.watched();
      default -> List.of();
    };
  }

  private boolean isHopeless(BaseRequest request) {
    if (request instanceof SendRequest send) {
      return !send.hasMatched()
          && (send.peer() == context.rank
              || (send.keeper() instanceof LargeSend
                  && hasLeft(send.peer(), gateContext.channels.get(send.channel()).members())));
    }
    if (!(request instanceof ReceiveRequest receive) || !receive.isWaiting()) {
      return false;
    }
    if (receive.source() != TagSpace.ANY_SOURCE) {
      return receive.source() == context.rank || hasLeft(receive.source(), receive.members);
    }
    return livingSenders(receive).findAny().isEmpty();
  }

  private boolean hasLeft(int rank, @Nullable Supplier<IntStream> members) {
    PeerGate gate = gates.existing(rank);
    return members != null && gate != null && gate.farewell.hasLeftMemberChannels();
  }

  private IntStream livingSenders(ReceiveRequest receive) {
    Supplier<IntStream> members = receive.members;
    return (members == null ? IntStream.range(0, size) : members.get())
        .filter(rank -> !hasLeft(rank, members) && !gates.hasSentAll(rank));
  }

  private void fail(Awaitable wait) {
    switch (wait) {
      case ReceiveRequest receive -> receive.abandon(reasonFor(receive.source()));
      case SendRequest send when send.keeper() instanceof LargeSend announced ->
          announced.giveUp(FINALIZING);
      case SendRequest send -> SelfGate.fail(send, ONLY_ITSELF);
      case EndedRequests queue -> queue.failWaiter(ONLY_ITSELF);
      default -> throw new IllegalArgumentException(wait + " is no request");
    }
  }

  private Failure reasonFor(int source) {
    if (source == TagSpace.ANY_SOURCE) {
      return NO_SENDER;
    }
    return source == context.rank ? ONLY_ITSELF : FINALIZING;
  }
}
