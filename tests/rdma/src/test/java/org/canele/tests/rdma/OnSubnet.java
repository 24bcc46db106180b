package org.canele.tests.rdma;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.foreign.MemorySegment;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import org.canele.drivers.verbs.fabric.PathRecord;
import org.canele.drivers.verbs.fabric.UmadPort;
import org.canele.kit.Eventually;
import org.canele.kit.Ranks;
import org.canele.tests.rdma.fake.FakeFabric;

/**
 * Runs on host A of a {@link Subnet}. The driver asks OpenSM for its paths, and uses them on a fake
 * device, since the simulator has none. It prints the rails, the number of queries, and the paths.
 */
public final class OnSubnet {
  private OnSubnet() {}

  /** Takes a setting's key and value. */
  public static void main(String[] setting) throws InterruptedException {
    FakeFabric fabric = new FakeFabric();
    fabric.lmc = 1;
    AtomicInteger queries = new AtomicInteger();
    fabric.administration =
        (request, timeoutMs) -> {
          queries.incrementAndGet();
          return new UmadPort("", 0).exchange(request, timeoutMs);
        };
    Map<String, String> settings =
        Map.of(setting[0], setting[1], "canele.verbs.administrator.millis", "3000");
    try (Ranks ranks = Ranks.start(2, settings, fabric::driver)) {
      ranks.assertTrafficFlows(0, 1);
      Eventually.holds(() -> assertThat(ranks.railNames(0, 1)).hasSize(2));
      System.out.println(ranks.railNames(0, 1) + " after " + queries + " query");
      fabric
          .connections()
          .forEach(path -> System.out.println(HexFormat.of().formatHex(path.toBytes())));
    }
  }

  static List<String> run(Subnet subnet, String key, String value) throws Exception {
    return subnet.run(Guest.java(OnSubnet.class, key, value)).lines();
  }

  /** Reads one of the paths that this program prints. */
  static PathRecord parse(String line) {
    return PathRecord.read(MemorySegment.ofArray(HexFormat.of().parseHex(line)));
  }
}
