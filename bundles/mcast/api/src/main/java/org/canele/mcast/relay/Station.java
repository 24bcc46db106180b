package org.canele.mcast.relay;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.BitSet;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.SequencedSet;
import org.canele.CaneleException;
import org.canele.Data;
import org.canele.Request;
import org.canele.Status;
import org.canele.core.engine.ControlChannel;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Operation;
import org.canele.core.engine.Steps;
import org.canele.core.engine.TagSpace;
import org.canele.mcast.spi.Branch;
import org.canele.mcast.spi.McastProvider;

/**
 * One engine's end of all multicasts. Any thread may call the public methods; the rest run in the
 * engine's steps.
 */
public final class Station {
  /** A stopped origin is remembered only for its messages that are still on their way. */
  private static final int MAX_STOPPED_ORIGINS = 1024;

  /** What a multicast takes of a recipient's heap while its bytes wait above, about. */
  private static final int ENVELOPE_BYTES = 1024;

  private static final byte[] NOTHING = {};

  final Engine engine;
  final Steps steps;
  final Hops hops = new Hops(this);
  final Room room;

  private final Copies copies;
  private final Origin origin;
  private final ControlChannel control;
  private final Runnable forgetShutdown;
  private final Runnable stopDropping;

  /** Holds up the engine's shutdown until all that this rank sends or passes on has ended. */
  private Operation running;

  private final Map<Long, Arrivals> byOrigin = new HashMap<>();
  private final SequencedSet<Long> stoppedOrigins = new LinkedHashSet<>();

  /** The peers that must hear when this station stops. */
  private final BitSet contacts = new BitSet();

  /** The peers that have not been in touch since they ended or stopped. */
  private final BitSet lost = new BitSet();

  /** The origins that wait until this rank can keep more envelopes. */
  private final SequencedSet<Arrivals> heldBack = new LinkedHashSet<>();

  /** With more multicasts than this under way here, no origin's window is freed. */
  private final long maxRelays;

  private Stage stage = Stage.RUNNING;
  private int relays;

  private enum Stage {
    RUNNING,
    /** The engine is shutting down, so the program receives no more. */
    ENDING,
    /** As above, with nothing under way. Other interfaces may still keep the engine running. */
    IDLE,
    STOPPED
  }

  /** Starts to relay, and holds up to {@code mostBytes} of other ranks' messages. */
  public Station(Engine engine, long mostBytes) {
    this.engine = engine;
    steps = engine.steps();
    room = new Room(mostBytes);
    maxRelays = mostBytes / 2 / ENVELOPE_BYTES;
    copies = new Copies(engine, mostBytes);
    origin = new Origin(this);
    control = new ControlChannel(engine, McastProvider.CHANNEL, new News());
    running = holdShutdown(steps);
    control.start();
    // Bytes that meet no receive are those that an earlier station of this rank asked for.
    stopDropping =
        control
            .space()
            .serve(
                0,
                true,
                claim -> engine.unreadFailures().disregard(claim.startReceive(NOTHING, 0, 0, 0)));
    forgetShutdown = steps.beforeShutdown(this::end);
  }

  /** Starts a multicast from this rank. */
  public Request send(String channel, long tag, Data data, List<Branch> tree) {
    long opening = engine.opening(channel);
    MemorySegment copy = copies.make(data);
    long size = copy.byteSize();
    Operation operation = steps.newOperation("the multicast with tag " + tag);
    steps.after(
        List.of(operation),
        () -> {
          copies.free(size);
          releaseIfIdle();
        });
    steps.run(
        () -> {
          if (stage != Stage.STOPPED) {
            resume();
            origin.send(channel, opening, tag, copy, tree, operation);
          } else {
            operation.fail(stopped());
          }
        });
    return operation;
  }

  /** Stops at once. The ranks above serve those that this one was passing a message to. */
  public void close() {
    forgetShutdown.run();
    stopDropping.run();
    control.closeAndWait(this::stop);
  }

  static CaneleException stopped() {
    return new CaneleException(
        CaneleException.Reason.CLOSED, "the multicast interface stopped before it had ended");
  }

  TagSpace space() {
    return control.space();
  }

  boolean isEnding() {
    return stage != Stage.RUNNING;
  }

  void send(int rank, ByteBuffer message) {
    if (stage != Stage.STOPPED) {
      contacts.set(rank);
      control.send(rank, message);
    }
  }

  void relayBegan() {
    resume();
    relays++;
  }

  /** Tells whether an origin may send a window more. If not, it is told when it may. */
  boolean admitsEnvelopes(Arrivals from) {
    if (relays > maxRelays) {
      heldBack.add(from);
    }
    return relays <= maxRelays;
  }

  void relayEnded() {
    relays--;
    while (relays <= maxRelays && !heldBack.isEmpty()) {
      heldBack.removeFirst().freeWindow();
    }
    if (stage == Stage.ENDING) {
      steps.after(List.of(), this::releaseIfIdle);
    }
  }

  private void end() {
    if (stage == Stage.RUNNING) {
      stage = Stage.ENDING;
      for (Arrivals arrivals : List.copyOf(byOrigin.values())) {
        arrivals.announceInOrder();
        arrivals.unanswered().forEach(Relay::advance);
      }
      releaseIfIdle();
    }
  }

  private void releaseIfIdle() {
    if (stage == Stage.ENDING && relays == 0 && origin.isIdle()) {
      stage = Stage.IDLE;
      running.succeed(new Status(engine.rank(), 0, 0));
    }
  }

  private void resume() {
    if (stage == Stage.IDLE) {
      stage = Stage.ENDING;
      running = holdShutdown(steps);
    }
  }

  private static Operation holdShutdown(Steps steps) {
    Operation hold = steps.newOperation("the relaying of multicasts");
    steps.finishBeforeShutdown(hold);
    return hold;
  }

  private void stop() {
    control.peersWithDelayedMessages().forEach(contacts::set);
    contacts.clear(engine.rank());
    contacts.stream().forEach(rank -> send(rank, Kind.STOPPED.message(0, 0)));
    stage = Stage.STOPPED;
    origin.stop();
    for (Arrivals arrivals : byOrigin.values()) {
      arrivals.unanswered().forEach(relay -> relay.giveUp("the interface has stopped"));
    }
    running.succeed(new Status(engine.rank(), 0, 0));
  }

  private void takeEnvelope(Relay.Source source, ByteBuffer message) {
    Envelope envelope = Envelope.read(message);
    if (stoppedOrigins.contains(envelope.origin())) {
      // It must not follow the messages of the root's next life.
      send(source.rank(), Kind.DONE.message(source.hop(), Integer.BYTES).putInt(engine.rank()));
      return;
    }
    lost.clear(envelope.root());
    arrivals(envelope.root(), envelope.origin()).add(source, envelope, message);
  }

  private Arrivals arrivals(int root, long id) {
    return byOrigin.computeIfAbsent(id, _ -> new Arrivals(this, root, id));
  }

  private void stopOrigin(long id) {
    Arrivals arrivals = byOrigin.get(id);
    if (arrivals != null && stoppedOrigins.add(id)) {
      arrivals.stop();
      if (stoppedOrigins.size() > MAX_STOPPED_ORIGINS) {
        byOrigin.remove(stoppedOrigins.removeFirst());
      }
    }
  }

  private void dropSource(int rank, long hop) {
    for (Arrivals arrivals : List.copyOf(byOrigin.values())) {
      arrivals.unanswered().forEach(relay -> relay.drop(rank, hop));
    }
  }

  /** What the other stations say and do. */
  private final class News implements ControlChannel.Handler {
    @Override
    public void received(int peer, ByteBuffer message) {
      contacts.set(peer);
      lost.clear(peer);
      Kind kind = Kind.read(message);
      long id = message.getLong();
      switch (kind) {
        case ENVELOPE -> takeEnvelope(new Relay.Source(peer, id), message);
        case BYPASS -> hops.bypass(peer, id);
        case PULL -> hops.pull(peer, id);
        case UNKNOWN_HOP -> dropSource(peer, id);
        case DONE -> hops.done(peer, id, message);
        case ASK -> origin.asked(peer, id, message.getLong());
        case SETTLED -> {
          Arrivals arrivals = byOrigin.get(id);
          if (arrivals != null) {
            arrivals.settle(message.getLong());
          }
        }
        case WINDOW_FULL -> arrivals(peer, id).windowFilled(message.getLong());
        case WINDOW_FREE -> origin.windowFreed(peer, id, message.getLong());
        case UNKNOWN_ORIGIN -> stopOrigin(id);
        case STOPPED -> ended(peer);
      }
    }

    @Override
    public void ended(int peer) {
      hops.lose(peer);
      if (!lost.get(peer)) {
        lost.set(peer);
        for (var known : Map.copyOf(byOrigin).entrySet()) {
          if (known.getValue().root == peer) {
            stopOrigin(known.getKey());
          }
        }
        dropSource(peer, 0);
      }
    }

    @Override
    public void restarted(int peer) {
      // All that involved the peer was dealt with when it ended.
    }
  }
}
