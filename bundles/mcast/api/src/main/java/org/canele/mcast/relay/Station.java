package org.canele.mcast.relay;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.canele.CaneleException;
import org.canele.Data;
import org.canele.Request;
import org.canele.core.engine.Engine;
import org.canele.core.engine.Steps;
import org.canele.core.engine.TagSpace;
import org.canele.mcast.spi.Branch;
import org.canele.mcast.spi.McastProvider;

/**
 * One engine's end of all multicasts. Each hop is a message with an even tag, answered with the
 * next odd one once all below have answered. Any thread may call the public methods; the rest run
 * in the engine's steps.
 */
public final class Station {
  /** Longer copies are made outside the heap. */
  private static final int MOST_HEAP_BYTES = 1 << 30;

  final Engine engine;
  final Steps steps;
  final TagSpace space;

  private final long mostBytes;
  private final Origin origin;
  private final Map<Long, Arrivals> byOrigin = new HashMap<>();
  private final Runnable stopServing;

  /** The relays whose answer waits for this rank's program, or for an earlier multicast. */
  private final Set<Relay> held = new HashSet<>();

  private boolean leaving;
  private long hops;

  /** Starts to relay messages of up to {@code mostBytes}. */
  public Station(Engine engine, long mostBytes) {
    this.engine = engine;
    this.mostBytes = mostBytes;
    steps = engine.steps();
    space = engine.open(McastProvider.CHANNEL, 1, false);
    origin = new Origin(this);
    steps.beforeShutdown(this::leave);
    stopServing = space.serve(0, true, claim -> Relay.start(this, claim));
  }

  /** Starts a multicast from this rank. */
  public Request send(String channel, long tag, Data data, List<Branch> tree) {
    if (!hasRoomFor(data.size())) {
      throw new CaneleException(
          CaneleException.Reason.LIMIT,
          "rank %d: cannot multicast %d bytes: the limit is %d, a quarter of the heap"
              .formatted(engine.rank(), data.size(), mostBytes));
    }
    MemorySegment copy = allocate(data.size());
    data.copyOut(0, copy, 0, data.size());
    return origin.send(channel, tag, copy, tree);
  }

  /** Stops relaying. */
  public void close() {
    stopServing.run();
    space.abandon();
  }

  void hold(Relay relay) {
    if (leaving) {
      relay.released();
    } else {
      held.add(relay);
    }
  }

  void release(Relay relay) {
    if (held.remove(relay)) {
      relay.released();
    }
  }

  /** The program will receive no more. */
  private void leave() {
    leaving = true;
    List.copyOf(held).forEach(this::release);
  }

  boolean hasRoomFor(long bytes) {
    return bytes <= mostBytes;
  }

  static MemorySegment allocate(long bytes) {
    return bytes <= MOST_HEAP_BYTES
        ? MemorySegment.ofArray(new byte[(int) bytes])
        : Arena.ofAuto().allocate(bytes);
  }

  long nextTag() {
    return 2 * hops++;
  }

  Arrivals arrivalsFrom(long sender) {
    return byOrigin.computeIfAbsent(sender, _ -> new Arrivals());
  }
}
