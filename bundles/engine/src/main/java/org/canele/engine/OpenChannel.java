package org.canele.engine;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.canele.CaneleException;
import org.canele.PeerListener;
import org.canele.Request;
import org.canele.Status;
import org.canele.core.engine.SharedBlock;
import org.canele.core.engine.TagSpace;
import org.canele.core.memory.Memory;
import org.canele.engine.gate.Gates;
import org.canele.engine.gate.Pickup;
import org.canele.engine.gate.Route;
import org.canele.engine.match.Arrival;
import org.canele.engine.match.Channels;
import org.canele.engine.match.Matcher;
import org.canele.engine.match.Probe;
import org.canele.engine.match.Service;
import org.canele.engine.progress.Awaitable;
import org.canele.engine.progress.Progress;
import org.canele.engine.progress.Sleepers;
import org.canele.engine.request.CopiedSend;
import org.canele.engine.request.Failure;
import org.canele.engine.request.Offer;
import org.canele.engine.request.PendingSends;
import org.canele.engine.request.ReceiveRequest;
import org.canele.engine.request.RequestContext;
import org.canele.engine.request.SendRequest;
import org.jspecify.annotations.Nullable;

/** An open channel: where a program's calls enter the engine and take its lock. */
sealed class OpenChannel implements TagSpace permits ObservedChannel {
  /**
   * From here on, waking the background thread costs little beside the transfer (benchmark
   * overlap).
   */
  private static final long WORTH_A_WAKE_BYTES = 2 << 20;

  private final RequestContext context;
  private final Progress progress;
  private final Gates gates;
  private final Channels channels;
  private final Matcher matcher;
  final String name;
  private final boolean overtaking;

  // Blocking calls reuse their requests, to allocate nothing.
  private final Deque<SendRequest> spareSends = new ArrayDeque<>();
  private final Deque<ReceiveRequest> spareReceives = new ArrayDeque<>();
  private final PendingSends pendingSends = new PendingSends();
  private final Pickup pickup;

  private final List<PeerListener> listeners = new ArrayList<>();

  /** The claimed messages that still hold up their senders, or hold their credit. */
  private final Set<ClaimedMessage> unreceived = new HashSet<>();

  private boolean closed;

  OpenChannel(
      RequestContext context,
      Gates gates,
      Channels channels,
      String name,
      long mask,
      boolean overtaking) {
    this.context = context;
    this.progress = context.progress();
    this.gates = gates;
    this.channels = channels;
    this.matcher = channels.open(name, mask);
    this.pickup = new Pickup(gates, progress, matcher);
    this.name = name;
    this.overtaking = overtaking;
  }

  @Override
  public void send(
      int peer, long tag, Object memory, long offset, long size, int priority, boolean synchronous)
      throws InterruptedException {
    checkInterrupt();
    progress.enter();
    try {
      checkOpen();
      Route route = gates.to(peer);
      if (synchronous || !route.trySend(matcher.id(), tag, memory, offset, size)) {
        SendRequest send = spareSends.isEmpty() ? new SendRequest(context) : spareSends.pop();
        send.use(memory, offset, size, priority, false);
        send.address(matcher.id(), peer, tag, synchronous, overtaking);
        fetchCredit(route, size);
        pendingSends.add(send);
        route.submit(send);
        send.finishBlocking();
        spareSends.push(send);
      }
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  @Override
  public boolean trySend(int peer, long tag, Object memory, long offset, long size) {
    progress.enter();
    try {
      checkOpen();
      return gates.to(peer).trySend(matcher.id(), tag, memory, offset, size);
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  @Override
  public Request startSend(
      int peer,
      long tag,
      Object memory,
      long offset,
      long size,
      int priority,
      boolean synchronous) {
    Memory.requireShared(memory);
    progress.enter();
    try {
      checkOpen();
      Route route = gates.to(peer);
      if (!synchronous && route.trySendInBurst(matcher.id(), tag, memory, offset, size)) {
        return new CopiedSend(context, tag, (int) size);
      }
      SendRequest send = new SendRequest(context);
      send.use(Memory.retain(memory), offset, size, priority, true);
      send.address(matcher.id(), peer, tag, synchronous, overtaking);
      fetchCredit(route, size);
      pendingSends.add(send);
      route.submitInBurst(send);
      urgeIfLong(size);
      return send;
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  @Override
  public Request offer(
      int peer,
      long tag,
      SharedBlock block,
      long offset,
      long size,
      long flagOffset,
      int priority) {
    Objects.checkFromIndexSize(offset, size, block.segment().byteSize());
    SendRequest send = new SendRequest(context);
    send.use(block.segment(), offset, size, priority, true);
    send.address(matcher.id(), peer, tag, true, overtaking);
    send.setOffer(new Offer(new Offer.Place(block.id(), offset, flagOffset), block.segment()));
    progress.enter();
    try {
      checkOpen();
      pendingSends.add(send);
      gates.to(peer).submit(send);
      return send;
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  private void urgeIfLong(long size) {
    if (size >= WORTH_A_WAKE_BYTES) {
      progress.urge();
    }
  }

  /** A rank that only sends has had no reason to read the grants that came. */
  private void fetchCredit(Route route, long size) {
    if (route.lacksCredit(size)) {
      progress.poll();
    }
  }

  @Override
  public Status receive(
      int source, long tag, boolean masked, Object memory, long offset, long size, int priority)
      throws InterruptedException {
    checkInterrupt();
    progress.enter();
    try {
      checkOpen();
      Status status = pickup.receive(source, tag, masked, memory, offset, size);
      if (status != null) {
        return status;
      }
      ReceiveRequest receive =
          spareReceives.isEmpty() ? new ReceiveRequest(context) : spareReceives.pop();
      receive.use(memory, offset, size, priority, false);
      receive.expect(source, tag, masked);
      matchOrPost(receive);
      receive.finishBlocking();
      spareReceives.push(receive);
      return pickup.status(receive.source(), receive.tag(), receive.messageSize());
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  @Override
  public Request startReceive(
      int source, long tag, boolean masked, Object memory, long offset, long size, int priority) {
    ReceiveRequest receive = new ReceiveRequest(context);
    receive.use(Memory.retain(memory), offset, size, priority, true);
    receive.expect(source, tag, masked);
    progress.enter();
    try {
      checkOpen();
      matchOrPost(receive);
      urgeIfLong(size);
      return receive;
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  private void matchOrPost(ReceiveRequest receive) {
    if (!matcher.tryMatch(receive) && !isHopeless(receive)) {
      matcher.post(receive);
      gates.search(receive, receive.source(), matcher);
    }
  }

  /** Fails a receive whose source has ended, or else has that source watched. */
  private boolean isHopeless(ReceiveRequest receive) {
    receive.setMembers(matcher.members());
    if (receive.source() == ANY_SOURCE) {
      return false;
    }
    Failure ending = gates.ending(receive.source());
    if (ending != null) {
      receive.end(ending);
    } else {
      gates.awaits(receive.source());
    }
    return ending != null;
  }

  @Override
  public @Nullable Status probe(int source, long tag, boolean masked, long timeoutNs)
      throws InterruptedException {
    Arrival arrival = find(source, tag, masked, timeoutNs, false);
    return arrival == null ? null : arrival.status();
  }

  @Override
  public @Nullable Glimpse peek(int source, long tag, boolean masked, long timeoutNs)
      throws InterruptedException {
    Arrival arrival = find(source, tag, masked, timeoutNs, false);
    return arrival == null
        ? null
        : new Glimpse(
            arrival.status(), ByteBuffer.wrap(arrival.header()).order(ByteOrder.LITTLE_ENDIAN));
  }

  @Override
  public @Nullable Claim claim(int source, long tag, boolean masked, long timeoutNs)
      throws InterruptedException {
    Arrival arrival = find(source, tag, masked, timeoutNs, true);
    if (arrival == null) {
      return null;
    }
    ClaimedMessage claim = new ClaimedMessage(context, arrival, unreceived);
    progress.locked(() -> unreceived.add(claim));
    return claim;
  }

  private @Nullable Arrival find(int source, long tag, boolean masked, long timeoutNs, boolean take)
      throws InterruptedException {
    Probe probe = new Probe(context);
    probe.use(ReceiveRequest.NO_MEMORY, 0, 0, 0, true);
    probe.expect(source, tag, masked);
    progress.enter();
    try {
      checkOpen();
      if (take) {
        matchOrPost(probe);
      } else if (!matcher.tryLook(probe) && !isHopeless(probe)) {
        matcher.watch(probe);
        gates.search(probe, source, matcher);
      }
      Progress.Outcome outcome = progress.await(probe, timeoutNs);
      if (outcome == Progress.Outcome.TIMED_OUT && gates.isSearching(probe)) {
        // A probe that gave up before the answer came would never see a withheld message.
        progress.awaitUninterruptibly(new Searched(gates, probe));
      }
      if (probe.isReady()) {
        probe.throwIfFailed();
        return probe.arrival();
      }
      probe.withdraw();
      if (outcome == Progress.Outcome.INTERRUPTED) {
        throw new InterruptedException("the wait for a message was interrupted");
      }
      return null;
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  @Override
  public Runnable serve(long tag, boolean masked, Consumer<Claim> handler) {
    Consumer<Arrival> inStep =
        arrival ->
            progress.addStep(
                () -> handler.accept(new ClaimedMessage(context, arrival, unreceived)));
    progress.enter();
    try {
      checkOpen();
      Service service = new Service(tag, masked, inStep);
      Runnable end = matcher.serve(service);
      gates.search(service, ANY_SOURCE, matcher);
      return () -> progress.locked(end);
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  @Override
  public void limitSenders(Supplier<IntStream> ranks) {
    matcher.setMembers(ranks);
  }

  @Override
  public void watchPeers(PeerListener listener) {
    progress.locked(
        () -> {
          checkOpen();
          listeners.add(listener);
          gates.watch(listener);
        });
  }

  @Override
  public void close() {
    progress.unlessFailed(this::closeLocked);
  }

  @Override
  public void abandon() {
    progress.unlessFailed(
        () -> {
          closeLocked();
          channels.ownerStopped(matcher.id());
          pendingSends.snapshot().forEach(SendRequest::retract);
          List.copyOf(unreceived).forEach(ClaimedMessage::discard);
        });
  }

  @Override
  public boolean isDrained() {
    progress.enter();
    try {
      return closed && unreceived.isEmpty() && pendingSends.isEmpty();
    } catch (Error error) {
      progress.fatal = error;
      throw error;
    } finally {
      progress.leave();
    }
  }

  private void closeLocked() {
    if (!closed) {
      closed = true;
      listeners.forEach(gates::unwatch);
      listeners.clear();
      channels.close(matcher);
    }
  }

  private void checkOpen() {
    if (closed || gates.isLeaving()) {
      throw new CaneleException(
          CaneleException.Reason.CLOSED,
          "rank "
              + context.rank()
              + (closed ? ": the channel '" + name + "' is closed" : ": the engine has shut down"));
    }
  }

  private static void checkInterrupt() throws InterruptedException {
    if (Thread.interrupted()) {
      throw new InterruptedException("the thread was interrupted before the call");
    }
  }

  /** The end of a probe's search among the messages that peers withhold. */
  private record Searched(Gates gates, Probe probe) implements Awaitable {
    @Override
    public boolean isReady() {
      return probe.isReady() || !gates.isSearching(probe);
    }

    @Override
    public Sleepers sleepers() {
      return probe.sleepers();
    }
  }
}
