package org.canele.mcast.relay;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.canele.CaneleException;
import org.canele.core.engine.TagSpace;

/** The hops that this rank has begun and that have had no last answer. It runs in steps. */
final class Hops {
  /** A message up to this length goes with its envelope, which saves a round trip. */
  private static final int MAX_INLINE_BYTES = 8192;

  private final Station station;
  private final Map<Integer, Map<Long, Hop>> byPeer = new HashMap<>();

  /**
   * It starts anywhere above 0, so that no answer to an earlier station's hop fits one of these.
   */
  private long lastId = ThreadLocalRandom.current().nextLong(1L << 62);

  private static final class Hop {
    private final Fanout fanout;
    private final Envelope branch;
    private boolean bypassed;

    Hop(Fanout fanout, Envelope branch) {
      this.fanout = fanout;
      this.branch = branch;
    }

    /** Some ranks below may have the message already, and know it by its number. */
    void bypass() {
      if (!bypassed) {
        bypassed = true;
        fanout.pass(branch.branches());
      }
    }
  }

  Hops(Station station) {
    this.station = station;
  }

  void begin(Fanout fanout, Envelope branch) {
    int rank = branch.stop().rank();
    to(rank).put(++lastId, new Hop(fanout, branch));
    int inline =
        branch.size() <= MAX_INLINE_BYTES ? (int) branch.size() : TagSpace.MOST_HEADER_BYTES;
    ByteBuffer message = Kind.ENVELOPE.message(lastId, branch.length() + inline);
    branch.write(message);
    MemorySegment.copy(fanout.payload, 0, MemorySegment.ofBuffer(message), 0, inline);
    station.send(rank, message.position(message.limit()));
  }

  void bypass(int rank, long id) {
    Hop hop = to(rank).get(id);
    if (hop != null) {
      hop.bypass();
    }
  }

  void pull(int rank, long id) {
    Hop hop = to(rank).get(id);
    if (hop == null) {
      station.send(rank, Kind.UNKNOWN_HOP.message(id, 0));
      return;
    }
    MemorySegment payload = hop.fanout.payload;
    try {
      // The hop's answer, or the end of its recipient, says whether the bytes arrived.
      station
          .engine
          .unreadFailures()
          .disregard(station.space().startSend(rank, id, payload, 0, payload.byteSize(), 0, false));
    } catch (CaneleException engineHasStopped) {
      lose(rank);
    }
  }

  void done(int rank, long id, ByteBuffer missed) {
    Hop hop = to(rank).remove(id);
    if (hop != null) {
      while (missed.hasRemaining()) {
        hop.fanout.missed.add(missed.getInt());
      }
      hop.fanout.hopEnded();
    }
  }

  /** The rank answers no more, so this one serves all that were below it. */
  void lose(int rank) {
    Map<Long, Hop> lost = byPeer.remove(rank);
    if (lost != null) {
      for (Hop hop : lost.values()) {
        hop.fanout.missed.add(rank);
        hop.bypass();
        hop.fanout.hopEnded();
      }
    }
  }

  private Map<Long, Hop> to(int rank) {
    return byPeer.computeIfAbsent(rank, _ -> new LinkedHashMap<>());
  }
}
