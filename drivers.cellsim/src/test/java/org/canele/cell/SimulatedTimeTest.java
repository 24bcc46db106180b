package org.canele.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.withinPercentage;
import static org.canele.cell.Machines.ALL_TAGS;
import static org.canele.cell.Machines.SMALL;

import java.io.IOException;
import java.io.StringWriter;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class SimulatedTimeTest {
  private static final int MEMORY = -1;
  private static final int DMAS = 64;

  /** Has each SPE put a mebibyte to its target. */
  private static Cell stream(CellConfig config, Map<Integer, Integer> targets, int skew) {
    Cell cell = new Cell(config);
    IntStream.range(0, config.spes())
        .filter(targets::containsKey)
        .forEach(spe -> cell.start(spe, spu -> putAll(spu, targets.get(spe), skew)));
    cell.finish();
    return cell;
  }

  private static void putAll(Spu spu, int target, int skew) {
    long address = target == MEMORY ? 0 : Cell.localStoreAddress(target);
    for (int i = 0; i < DMAS; i++) {
      spu.mfc().put(0, address + 16384 + skew, 16384, 0);
    }
    spu.mfc().awaitAll(ALL_TAGS);
  }

  private static void assertGigabytes(CellConfig config, Map<Integer, Integer> to, double speed) {
    double measured = 1000.0 * to.size() * DMAS * 16384 / stream(config, to, 0).nowPs();
    assertThat(measured).as("GB/s of %s", to).isCloseTo(speed, withinPercentage(2));
  }

  @Test
  void aPortCarriesOneStreamsWorthEachWay() {
    assertGigabytes(SMALL, Map.of(0, 1), 25.6);
    assertGigabytes(SMALL, Map.of(0, 1, 1, 0), 51.2);
    assertGigabytes(SMALL, Map.of(0, 1, 2, 1), 25.6);
  }

  @Test
  void mainMemoryIsSharedByAll() {
    Map<Integer, Integer> two = Map.of(0, MEMORY, 7, MEMORY);
    assertGigabytes(SMALL, Map.of(0, MEMORY), 25.6);
    assertGigabytes(SMALL, two, 25.6);
    assertGigabytes(SMALL.withSpeeds(SMALL.busBytesPerSecond(), 6_400_000_000L), two, 6.4);
  }

  @Test
  void twoTransfersOneWayMayOverlapOnTheirPathAndThreeMayNot() {
    assertGigabytes(SMALL, Map.of(1, 4, 2, 5), 51.2);
    assertGigabytes(SMALL, Map.of(1, 4, 2, 5, 3, 6), 51.2);
    assertGigabytes(SMALL, Map.of(1, 4, 2, 5, 6, 3), 76.8);
  }

  @Test
  void theTwoRingsOfOneWayCarrySixTransfersAndNoMore() {
    Map<Integer, Integer> onward = new HashMap<>(Map.of(0, 1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6));
    assertGigabytes(SMALL, onward, 153.6);
    onward.put(6, 7);
    assertGigabytes(SMALL, onward, 153.6);
  }

  @Test
  void theWholeBusCarriesEightStreams() {
    assertGigabytes(SMALL, Map.of(0, 1, 1, 0, 2, 3, 3, 2, 4, 5, 5, 4, 6, 7, 7, 6), 204.8);
  }

  @Test
  void twoChipsShareOnlyTheLinkBetweenThem() {
    assertGigabytes(SMALL.withChips(2), Map.of(0, 1, 8, 9), 51.2);
    assertGigabytes(SMALL.withChips(2), Map.of(0, 8, 7, 15), 20);
  }

  @Test
  void aTransferIsFastestWhenBothEndsAreAlignedToALine() {
    double alignedPs = stream(SMALL, Map.of(0, 1), 128).nowPs();

    assertThat(stream(SMALL, Map.of(0, 1), 16).nowPs() / alignedPs).isBetween(1.9, 2.1);
  }

  @Test
  void theSameSeedAndProgramsGiveTheSameTimelineAndAnotherSeedDoesNot() throws IOException {
    assertThat(timeline(SMALL)).isEqualTo(timeline(SMALL));
    assertThat(timeline(SMALL.reordered(5)))
        .isEqualTo(timeline(SMALL.reordered(5)))
        .isNotEqualTo(timeline(SMALL.reordered(6)));
  }

  private static String timeline(CellConfig config) throws IOException {
    StringWriter out = new StringWriter();
    stream(config.traced(1000), Map.of(0, MEMORY, 1, 2, 3, 2, 4, MEMORY), 0).writeTimeline(out);
    return out.toString();
  }

  @Test
  void theReportCountsWhatEachSpeDidAndHowBusyTheBusWas() {
    Report report = stream(SMALL.traced(10), Map.of(2, MEMORY), 0).report();
    Report.Spe spe = report.spes().get(2);

    assertThat(spe.dmas()).isEqualTo(DMAS);
    assertThat(spe.bytes()).isEqualTo(DMAS * 16384);
    assertThat(spe.storeBytes()).isEqualTo(16384);
    assertThat((double) spe.stalledPs()).isCloseTo(report.timePs(), withinPercentage(1));
    assertThat(report.memoryUse()).isCloseTo(1, withinPercentage(1));
    assertThat(report.busUse()).isCloseTo(1 / 8.0, withinPercentage(1));
    assertThat(report.droppedSpans()).isEqualTo(DMAS + spe.stalls() - 10);
    assertThat(report.toString().lines()).hasSize(4).last().asString().contains("cut short");
  }

  @Test
  void processesThatShareAMachineContendOnlyWhereTheirSimulatedTimesOverlap() {
    MemorySegment shared = Arena.ofAuto().allocate(SMALL.stateBytes(), 128);
    long alonePs = stream(SMALL, Map.of(0, MEMORY), 0).nowPs();
    Spu late = Cell.join(SMALL, shared, 0).spu(0);
    Spu early = Cell.join(SMALL, shared, 1).spu(1);
    Spu rival = Cell.join(SMALL, shared, 2).spu(2);
    late.compute(10 * alonePs);
    putAll(late, MEMORY, 0);
    // It stops for good, as if killed, with commands booked and queued.
    late.mfc().put(0, 0, 16384, 0);
    late.mfc().put(0, 0, 16384, 0, Order.FENCE);

    putAll(early, MEMORY, 0);
    putAll(rival, MEMORY, 0);

    assertThat((double) early.nowPs()).isCloseTo(alonePs, withinPercentage(1));
    assertThat((double) rival.nowPs()).isCloseTo(2.0 * alonePs, withinPercentage(1));
    assertThat(Cell.join(SMALL, shared, 2).nowPs()).isEqualTo(rival.nowPs());
  }

  @Test
  void bookingsOfAnEarlierLapOfTheCalendarsDelayNobody() {
    try (Cell cell = new Cell(SMALL)) {
      for (int i = 0; i < 120; i++) {
        putAll(cell.spu(0), MEMORY, 0);
      }

      assertThat(cell.nowPs()).isGreaterThan(4 * Machines.MILLISECOND_PS);
      assertThat(cell.report().memoryUse()).isCloseTo(1, withinPercentage(1));
    }
  }
}
