package org.canele.drivers.verbs.ibv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.List;
import java.util.OptionalLong;
import java.util.stream.Stream;
import org.canele.drivers.verbs.device.PortAddress;
import org.canele.drivers.verbs.device.QueuePair;
import org.canele.drivers.verbs.fabric.Datagrams;
import org.canele.drivers.verbs.fabric.Gid;
import org.canele.drivers.verbs.fabric.PathRecord;
import org.junit.jupiter.api.Test;

/** Addressing by LID, which no Soft-RoCE port can do, and the choice of a GID. */
class ConnectionTest {
  private static MemorySegment attributes(PathRecord path) {
    PortAddress address = new PortAddress(false, path.source().gid(), 8, 2, 5, 0x8001);
    return Connection.attributes(
        Arena.ofAuto(),
        new PortTables.Binding(2, address, 0, 7),
        path,
        new QueuePair.Identity(1, 2),
        new QueuePair.Identity(3, 4));
  }

  @Test
  void anAnswerSetsLevelMtuRateLifetimeAndBothLids() {
    PathRecord path = Datagrams.PATH;
    MemorySegment set =
        attributes(path.between(new PathRecord.End(path.source().gid(), 11), path.destination()));
    assertThat(
            Stream.of(
                Verbs.AH_SL,
                Verbs.QP_MTU,
                Verbs.AH_RATE,
                Verbs.QP_TIMEOUT,
                Verbs.AH_DLID,
                Verbs.AH_PATH_BITS,
                Verbs.QP_PKEY_INDEX,
                Verbs.AH_PORT,
                Verbs.AH_IS_GLOBAL))
        .extracting(field -> field.member() + "=" + field.get(set))
        .containsExactly(
            "ah_attr.sl=3",
            "path_mtu=4",
            "ah_attr.static_rate=3",
            "timeout=19",
            "ah_attr.dlid=3",
            "ah_attr.src_path_bits=3",
            "pkey_index=7",
            "ah_attr.port_num=2",
            "ah_attr.is_global=0");
  }

  @Test
  void aPathThroughARouterGetsAGlobalHeader() {
    byte[] routed = Datagrams.PATH.toBytes();
    routed[47] = 2;
    MemorySegment set = attributes(PathRecord.read(MemorySegment.ofArray(routed)));
    assertThat(Verbs.AH_IS_GLOBAL.get(set)).isOne();
    assertThat(Gid.read(Verbs.AH_DGID.in(set))).hasToString("fe80::10:3");
  }

  @Test
  void roceTakesARoutableIpv4GidAndInfinibandTheFirstUnlessOneIsNamed() throws IOException {
    List<PortTables.GidEntry> table =
        List.of(
            new PortTables.GidEntry(0, Gid.parse("fe80::1"), false),
            new PortTables.GidEntry(1, Gid.parse("fe80::1"), true),
            new PortTables.GidEntry(2, Gid.parse("::ffff:10.0.0.1"), false),
            new PortTables.GidEntry(3, Gid.parse("::ffff:10.0.0.1"), true));
    assertThat(PortTables.choose(table, true, OptionalLong.empty()).index()).isEqualTo(3);
    assertThat(PortTables.choose(table, false, OptionalLong.empty()).index()).isZero();
    assertThat(PortTables.choose(table, true, OptionalLong.of(2)).index()).isEqualTo(2);
    assertThatIOException()
        .isThrownBy(() -> PortTables.choose(table, true, OptionalLong.of(9)))
        .withMessageContaining("no GID at index 9; the choices are 0 (fe80::1), 1");
  }
}
