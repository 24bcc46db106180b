package org.canele.drivers.verbs.ibv;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.OptionalLong;
import org.canele.drivers.verbs.abi.Libc;
import org.canele.drivers.verbs.abi.Library;
import org.canele.drivers.verbs.device.Hardware;
import org.canele.drivers.verbs.device.PortAddress;
import org.canele.drivers.verbs.fabric.Gid;
import org.canele.drivers.verbs.fabric.LocalPort;

/**
 * Finds a port's address in its tables. They change when a subnet manager or an interface does, so
 * they are read for each new queue pair.
 *
 * @param portCount the ports of the whole device
 */
record PortTables(Library verbs, LocalPort port, int portCount, Hardware.Needs needs) {
  private static final ValueLayout.OfChar PKEY =
      ValueLayout.JAVA_CHAR.withOrder(ByteOrder.BIG_ENDIAN);

  /** An address, and where its parts stand in the tables. */
  record Binding(int port, PortAddress address, int gidIndex, int pkeyIndex) {}

  /** One of a port's GIDs. */
  record GidEntry(int index, Gid gid, boolean routable) {}

  Binding read(long context) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment facts = Verbs.PORT_ATTR.allocate(arena);
      verbs.require("ibv_query_port", context, port.number(), facts.address());
      if (Verbs.PORT_STATE.get(facts) != Verbs.IBV_PORT_ACTIVE) {
        throw new IOException("the port " + port.name() + " is not active");
      }
      boolean ethernet = Verbs.PORT_LINK_LAYER.get(facts) == Verbs.IBV_LINK_LAYER_ETHERNET;
      GidEntry gid =
          choose(gids(arena, context, Verbs.PORT_GIDS.getInt(facts)), ethernet, needs.gidIndex());
      MemorySegment pkey = arena.allocate(PKEY);
      int pkeyIndex = findPkey(context, Verbs.PORT_PKEYS.getInt(facts), pkey);
      PortAddress address =
          new PortAddress(
              ethernet,
              gid.gid,
              Verbs.PORT_LID.getInt(facts),
              Verbs.PORT_LMC.getInt(facts),
              Verbs.PORT_MTU.getInt(facts),
              pkey.get(PKEY, 0));
      return new Binding(port.number(), address, gid.index, pkeyIndex);
    }
  }

  private List<GidEntry> gids(Arena arena, long context, int tableLength) throws IOException {
    int room = tableLength * portCount;
    MemorySegment table = Verbs.GID_ENTRY.allocate(arena, room);
    long count =
        verbs
            .call(
                "_ibv_query_gid_table", context, table.address(), room, 0, Verbs.GID_ENTRY.bytes())
            .value();
    if (count < 0) {
      throw Libc.failure("ibv_query_gid_table", (int) -count);
    }
    List<GidEntry> entries = new ArrayList<>();
    for (int i = 0; i < count; i++) {
      MemorySegment entry = Verbs.GID_ENTRY.element(table, i);
      if (Verbs.GID_PORT.get(entry) == port.number()) {
        entries.add(
            new GidEntry(
                Verbs.GID_INDEX.getInt(entry),
                Gid.read(Verbs.GID.in(entry)),
                Verbs.GID_TYPE.get(entry) == Verbs.IBV_GID_TYPE_ROCE_V2));
      }
    }
    return entries;
  }

  /** By default the first GID on InfiniBand, and on RoCE the one most likely to cross a router. */
  static GidEntry choose(List<GidEntry> entries, boolean ethernet, OptionalLong index)
      throws IOException {
    Comparator<GidEntry> first = Comparator.comparingInt(GidEntry::index);
    Comparator<GidEntry> farthest =
        Comparator.comparing((GidEntry entry) -> !entry.routable)
            .thenComparing(entry -> !entry.gid.isIpv4())
            .thenComparing(entry -> entry.gid.isLinkLocal())
            .thenComparing(first);
    Optional<GidEntry> chosen =
        entries.stream()
            .filter(entry -> index.isEmpty() || entry.index == index.getAsLong())
            .min(ethernet ? farthest : first);
    if (chosen.isPresent()) {
      return chosen.get();
    }
    throw new IOException(
        entries.isEmpty()
            ? "it has no GID; its network interface needs an address"
            : "it has no GID at index "
                + index.orElseThrow()
                + "; the choices are "
                + entries.stream()
                    .map(entry -> entry.index + " (" + entry.gid + ")")
                    .collect(joining(", ")));
  }

  /** Returns the index, and leaves the key in {@code found}. */
  private int findPkey(long context, int tableLength, MemorySegment found) throws IOException {
    List<String> choices = new ArrayList<>();
    for (int index = 0; index < tableLength; index++) {
      verbs.require("ibv_query_pkey", context, port.number(), index, found.address());
      int pkey = found.get(PKEY, 0);
      int partition = PortAddress.partitionOf(pkey);
      if (partition != 0) {
        if (partition == PortAddress.partitionOf(needs.pkey().orElse(pkey))) {
          return index;
        }
        choices.add("0x%04x".formatted(pkey));
      }
    }
    throw new IOException(
        "it is not in the partition 0x%04x; its keys are %s"
            .formatted(needs.pkey().orElse(0xffff), choices));
  }
}
