package org.canele.benchmarks.work;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class WorkerTest {
  private static final int MEGABYTE = 1_000_000;

  private static final class Wasteful implements Part {
    private volatile byte[] garbage;

    @Override
    public long timeRound(int iterations) throws InterruptedException {
      Thread.ofPlatform().start(() -> garbage = new byte[iterations * MEGABYTE]).join();
      return 1;
    }

    @Override
    public long countRightBytes() {
      return garbage.length;
    }
  }

  @Test
  void weighingCountsWhatAnyThreadAllocatesInTheRoundAlone() throws Exception {
    var worker = new Worker(TwoSided.values(), _ -> new Wasteful());
    worker.execute(new Order(Workload.RATE, 50, 1));
    String answer = worker.answer(Order.weigh(Workload.RATE, 20).line());
    assertThat(Long.parseLong(answer)).isBetween(20L * MEGABYTE, 40L * MEGABYTE);
  }
}
