package org.canele.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.cell.Machines.ALL_TAGS;
import static org.canele.cell.Machines.MILLISECOND_PS;
import static org.canele.cell.Machines.SMALL;
import static org.canele.cell.Machines.assertBreaks;
import static org.canele.cell.Machines.noise;
import static org.canele.cell.Machines.stored;

import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

class QueuesTest {
  @AutoClose private final Cell cell = new Cell(SMALL);
  private final Spu spu = cell.spu(0);
  private final Mfc mfc = spu.mfc();

  @Test
  void anSpuStallsOnlyWhenItsQueueIsFull() {
    int depth = mfc.room();
    for (int i = 0; i < depth; i++) {
      mfc.get(0, 0, 16384, 0);
    }
    assertThat(cell.report().spes().getFirst().stalls()).isZero();
    assertThat(mfc.room()).isZero();

    mfc.get(0, 0, 16384, 0);

    assertThat(cell.report().spes().getFirst().stalls()).isOne();
    assertThat(cell.report().dmas()).isOne();
  }

  @Test
  void theProxyQueueTakesEightCommandsAndRefusesANinth() {
    // On so slow a memory, none completes while the PPE issues the rest.
    try (Cell slow = new Cell(SMALL.withSpeeds(SMALL.busBytesPerSecond(), 100_000_000))) {
      Mfc proxy = slow.ppe().proxy(2);
      slow.ppe().store(0, noise(16384));
      for (int i = 0; i < 8; i++) {
        proxy.get(0, 0, 16384, i);
      }

      assertBreaks(Rule.PROXY_QUEUE, () -> proxy.get(0, 0, 16384, 8));
      assertThat(slow.spu(2).mfc().completed(ALL_TAGS)).as("the SPU's tags").isEqualTo(ALL_TAGS);
      assertThat(proxy.awaitAny(0xff)).isOne();
      assertThat(stored(slow.spu(2), 0, 16384)).isEqualTo(noise(16384));
      proxy.get(0, 0, 16384, 8);
    }
  }

  @Test
  void aWaitForAnyReturnsAtTheFirstTagAndAWaitForAllAtTheLastOfItsMask() {
    mfc.get(0, 0, 128, 1);
    mfc.get(0, 0, 16384, 2);
    mfc.get(0, 0, 16384, 3);

    assertThat(mfc.completed(0b1110)).isZero();
    assertThat(mfc.awaitAny(0b1110)).isEqualTo(0b0010);
    mfc.awaitAll(0b0110);
    assertThat(mfc.completed(0b1110)).isEqualTo(0b0110);
  }

  @Test
  void bytesMoveOnlyWhenTheCommandCompletes() {
    cell.ppe().store(0, noise(16));

    mfc.get(0, 0, 16, 0);

    assertThat(stored(spu, 0, 16)).containsOnly(0);
    mfc.awaitAll(1);
    assertThat(stored(spu, 0, 16)).isEqualTo(noise(16));
  }

  @Test
  void aListStopsAfterAnElementThatStallsUntilItIsResumed() {
    cell.ppe().store(0, noise(16));
    ListElement plain = new ListElement(0, 16);
    ListElement stalling = new ListElement(0, 16, true);
    mfc.getList(0, List.of(plain, stalling, plain, stalling), 4, Order.NONE);

    assertThat(mfc.awaitStalledLists()).isEqualTo(1 << 4);
    spu.compute(MILLISECOND_PS);
    assertThat(stored(spu, 16, 16)).isEqualTo(noise(16));
    assertThat(stored(spu, 32, 16)).containsOnly(0);

    mfc.resumeLists(4);
    assertThat(mfc.awaitStalledLists()).isEqualTo(1 << 4);
    assertThat(stored(spu, 32, 16)).isEqualTo(noise(16));
    assertThat(mfc.completed(1 << 4)).isZero();
    mfc.resumeLists(4);
    assertThat(mfc.completed(1 << 4)).isEqualTo(1 << 4);
  }

  @Test
  void withNoOrderCommandsCompleteInEveryOrder() {
    assertThat(ordersSeen(Order.NONE, 0)).containsExactly("abc", "acb", "bac", "bca", "cab", "cba");
  }

  @Test
  void aFenceHoldsBackOnlyItsOwnCommand() {
    assertThat(ordersSeen(Order.FENCE, 0)).containsExactly("abc", "acb", "cab");
  }

  @Test
  void aBarrierHoldsBackTheLaterCommandsTooButDoesNotOrderThem() {
    assertThat(ordersSeen(Order.BARRIER, 0)).containsExactly("abc", "acb");
  }

  @Test
  void neitherLooksAtAnotherTag() {
    assertThat(ordersSeen(Order.FENCE, 1)).hasSize(6);
    assertThat(ordersSeen(Order.BARRIER, 1)).hasSize(6);
  }

  /** Issues a, b and c many times. Only b has an order, and only a may have another tag than 0. */
  private static Set<String> ordersSeen(Order ofB, int tagOfA) {
    Set<String> seen = new TreeSet<>();
    try (Cell shuffled = new Cell(SMALL.reordered(1))) {
      Spu issuer = shuffled.spu(0);
      for (int i = 0; i < 200; i++) {
        issuer.mfc().get(0, 0, 16, tagOfA);
        issuer.mfc().get(16, 0, 16, 0, ofB);
        issuer.mfc().get(32, 0, 16, 0);
        issuer.mfc().awaitAll(ALL_TAGS);
        seen.add(
            Stream.of("a", "b", "c")
                .sorted(Comparator.comparing(name -> issuer.landedAtPs(16 * "abc".indexOf(name))))
                .collect(Collectors.joining()));
      }
    }
    return seen;
  }
}
