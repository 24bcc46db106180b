package org.canele.engine.gate;

import java.lang.foreign.MemorySegment;
import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import org.canele.core.driver.Profile.Capability;
import org.canele.engine.block.Mapping;
import org.canele.engine.rail.ActiveRail;
import org.canele.engine.request.Offer;

/** The offered messages of one peer that have matched, and the mappings that they are read from. */
final class Fetches {
  private final GateContext context;
  private final PeerGate gate;
  private final Queue<LargeReceive> due = new ArrayDeque<>();
  private final Map<Long, Optional<Mapping>> mappings = new HashMap<>();
  private int withDrivers;

  Fetches(GateContext context, PeerGate gate) {
    this.context = context;
    this.gate = gate;
  }

  void add(LargeReceive receive) {
    if (!takeFromAnnouncement(receive)) {
      due.add(receive);
      gate.schedule();
    }
  }

  /**
   * A short message has come whole with its announcement. Where the engine works the peer's memory
   * itself, only the flag is then left to clear (benchmark buffered).
   */
  private boolean takeFromAnnouncement(LargeReceive receive) {
    ActiveRail rail = gate.rails.best();
    Offer.Place place = receive.place();
    Optional<Mapping> mapping = mappings.get(place.block());
    if (!receive.needsOnlyItsHeader()
        || receive.senderWaits
        || rail == null
        || !rail.has(Capability.SHARES_MEMORY)
        || mapping == null
        || mapping.isEmpty()) {
      return false;
    }
    MemorySegment block = mapping.get().segment();
    if (place.flagOffset() > block.byteSize() - Integer.BYTES) {
      return false;
    }
    context.count(Counter.FETCHED);
    place.clearFlagIn(block);
    receive.endFromHeader();
    return true;
  }

  /** Gives each message to the driver, or has it sent after all. */
  void start() {
    ActiveRail rail = gate.rails.best();
    while (rail != null && !due.isEmpty()) {
      LargeReceive receive = due.remove();
      if (receive.hasEnded()) {
        continue;
      }
      Offer.Place place = receive.place();
      long bytes = receive.request().wanted();
      MemorySegment block = rail.canFetch() ? block(place.block()) : MemorySegment.NULL;
      if (place.offset() <= block.byteSize() - bytes
          && place.flagOffset() <= block.byteSize() - Integer.BYTES) {
        withDrivers++;
        context.count(Counter.FETCHED);
        rail.fetch(
            receive.startFetch(),
            block.asSlice(place.offset(), bytes).asReadOnly(),
            block.asSlice(place.flagOffset(), Integer.BYTES));
      } else {
        receive.askSender();
      }
    }
  }

  /** A driver has let go of a piece. */
  void ended() {
    withDrivers--;
  }

  /** A peer has one block in use at a time, as a rule, so a new one replaces the others. */
  private MemorySegment block(long id) {
    Optional<Mapping> mapping = mappings.get(id);
    if (mapping == null) {
      unmapIfIdle();
      mapping = Optional.ofNullable(context.blocks.map(gate.peer, id));
      mappings.put(id, mapping);
    }
    return mapping.isPresent() ? mapping.get().segment() : MemorySegment.NULL;
  }

  void unmapIfIdle() {
    if (withDrivers == 0) {
      mappings.values().forEach(mapping -> mapping.ifPresent(Mapping::close));
      mappings.clear();
    }
  }
}
