package org.canele.drivers.cellsim;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayOutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import java.util.SplittableRandom;
import org.canele.cell.Cell;
import org.canele.cell.CellConfig;
import org.canele.cell.Order;
import org.junit.jupiter.api.Test;

/** The driver's own fetch, against a sender that uses its buffer again once the flag is clear. */
class FetcherTest {
  private static final CellConfig MACHINE = CellConfig.DEFAULT.withMemoryBytes(0);
  private static final long LOOK_PS = 20_000;

  private final MemorySegment block = Arena.ofAuto().allocate(400_000, 4096);

  @Test
  void withItsFenceTheProtocolSurvivesReordering() {
    assertThat(spoiledOfFifty(MACHINE.reordered(1), Order.FENCE)).isZero();
  }

  @Test
  void withoutItsFenceItSeemsToWorkUntilReorderingCatchesIt() {
    assertThat(spoiledOfFifty(MACHINE, Order.NONE)).isZero();
    assertThat(spoiledOfFifty(MACHINE.reordered(1), Order.NONE)).isGreaterThan(10);
  }

  private int spoiledOfFifty(CellConfig config, Order flagOrder) {
    int spoiled = 0;
    try (Cell cell = new Cell(config)) {
      for (int i = 0; i < 50; i++) {
        spoiled += arrives(cell, flagOrder, 64, i % 2 == 0 ? 1024 : 40_000, 0) ? 0 : 1;
      }
    }
    return spoiled;
  }

  @Test
  void anyLengthAtAnyAlignmentArrives() {
    try (Cell cell = new Cell(MACHINE.reordered(2))) {
      for (int skew : new int[] {0, 1, 6, 15, 16, 127}) {
        for (int bytes : new int[] {0, 1, 3, 100, 16_384, 16_385, 300_001}) {
          assertThat(arrives(cell, Order.FENCE, 128 + skew, bytes, skew % 4 * 4))
              .as("%d bytes at %d", bytes, skew)
              .isTrue();
        }
      }
    }
  }

  @Test
  void aPayloadThatFitsOneBufferTakesTwoCommandsWhateverItsAlignment() {
    try (Cell cell = new Cell(MACHINE)) {
      arrives(cell, Order.FENCE, 131, 1001, 0);

      assertThat(cell.report().spes().get(1).dmas()).isEqualTo(2);
      assertThat(cell.report().spes().get(1).bytes()).isEqualTo(1001 + 4);
    }
  }

  private boolean arrives(Cell cell, Order flagOrder, int offset, int bytes, int flagOffset) {
    byte[] message = new byte[bytes];
    new SplittableRandom(bytes).nextBytes(message);
    MemorySegment status = block.asSlice(0, 16).fill((byte) 1);
    MemorySegment flag = status.asSlice(flagOffset, 4);
    MemorySegment payload = block.asSlice(offset, bytes).copyFrom(MemorySegment.ofArray(message));
    ByteArrayOutputStream received = new ByteArrayOutputStream();
    Fetcher.Sink sink =
        (store, at, length) -> {
          received.writeBytes(store.asSlice(at, length).toArray(JAVA_BYTE));
          return length;
        };
    cell.start(
        1,
        spu -> {
          Fetcher fetcher = new Fetcher(cell, spu, new ProgramMemory(cell, spu), flagOrder);
          while (!fetcher.step(payload, received.size(), flag, sink)) {
            assertThat(flag.get(JAVA_INT, 0)).as("the flag in mid-message").isNotZero();
          }
        });

    while (flag.get(JAVA_INT, 0) != 0) {
      cell.ppe().compute(LOOK_PS);
    }
    payload.fill((byte) 0);
    cell.finish();

    flag.fill((byte) 1);
    assertThat(status.toArray(JAVA_BYTE)).as("the flag's neighbours").containsOnly(1);
    return Arrays.equals(received.toByteArray(), message);
  }
}
