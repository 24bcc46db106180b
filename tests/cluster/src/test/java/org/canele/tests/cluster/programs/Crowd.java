package org.canele.tests.cluster.programs;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.management.ManagementFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.canele.Request;
import org.canele.kit.Ranks;
import org.canele.kit.memory.MemoryNetwork;
import org.canele.kit.memory.Variant;

/** 1,024 engines in one JVM. It prints the heap for each, with no peer, two and eight. */
public final class Crowd {
  private static final int SIZE = 1024;

  void main() throws InterruptedException {
    long before = heap();
    MemoryNetwork network = new MemoryNetwork(Variant.HANDING_BACK);
    Ranks ranks = Ranks.start(SIZE, Map.of("canele.engine.spin", "false"), network::driver);
    for (int[] steps : new int[][] {{}, {1}, {1, 4, 32, 256}}) {
      for (int step : steps) {
        shift(ranks, step);
      }
      for (int rank = 0; rank < SIZE; rank++) {
        assertThat(ranks.engine(rank).status().gates()).hasSize(2 * steps.length);
      }
      IO.println(
          (heap() - before) / SIZE + " bytes for a rank with " + 2 * steps.length + " peers");
    }
  }

  private static void shift(Ranks ranks, int step) throws InterruptedException {
    List<Request> requests = new ArrayList<>();
    int[][] heard = new int[SIZE][1];
    for (int rank = 0; rank < SIZE; rank++) {
      requests.add(ranks.channel(rank).startSend((rank + step) % SIZE, 0, new int[] {rank}));
      requests.add(ranks.channel(rank).startReceive((rank + SIZE - step) % SIZE, 0, heard[rank]));
    }
    for (Request request : requests) {
      request.await();
    }
    for (int rank = 0; rank < SIZE; rank++) {
      assertThat(heard[(rank + step) % SIZE][0]).isEqualTo(rank);
    }
  }

  private static long heap() {
    System.gc();
    return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
  }
}
