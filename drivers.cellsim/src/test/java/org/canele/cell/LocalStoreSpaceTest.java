package org.canele.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.canele.cell.Machines.noise;
import static org.canele.cell.Machines.stored;

import java.lang.foreign.MemorySegment;
import org.canele.CaneleException;
import org.canele.Data;
import org.canele.MemorySpace;
import org.junit.jupiter.api.Test;

class LocalStoreSpaceTest {
  private static final int FIRST = 1024;

  private final Cell cell = new Cell(Machines.SMALL.reordered(3));
  private final MemorySpace space = new LocalStoreSpace(cell, 4, FIRST);

  @Test
  void rangesOfAnyLengthAndAlignmentMoveByDma() {
    for (int address = FIRST; address < FIRST + 16; address++) {
      for (int bytes : new int[] {1, 14, 30, 16_384, 40_001}) {
        Data data = space.data(address, bytes);
        byte[] back = new byte[bytes];

        data.copyIn(0, MemorySegment.ofArray(noise(bytes)), 0, bytes);
        data.copyOut(0, MemorySegment.ofArray(back), 0, bytes);

        assertThat(stored(cell.spu(4), address, bytes)).isEqualTo(noise(bytes)).isEqualTo(back);
      }
    }
    assertThat(cell.report().spes().get(4).bytes())
        .isEqualTo(2 * 16 * (1 + 14 + 30 + 16_384 + 40_001));
  }

  @Test
  void theStoreCanBeFilledAndWhatIsFreedIsUsedAgain() {
    long first = space.allocate(100);
    long rest = space.allocate(Cell.LOCAL_STORE_BYTES - FIRST - 128);

    assertThat(first).isEqualTo(FIRST);
    assertThat(rest).isEqualTo(FIRST + 128);
    assertThatExceptionOfType(CaneleException.class).isThrownBy(() -> space.allocate(1));
    space.free(first);
    assertThatIllegalArgumentException().isThrownBy(() -> space.free(first));
    assertThatExceptionOfType(CaneleException.class).isThrownBy(() -> space.allocate(129));
    assertThat(space.allocate(128)).isEqualTo(first);
  }

  @Test
  void aRangeOutsideTheSpaceIsRefused() {
    MemorySegment host = MemorySegment.ofArray(new byte[2]);
    for (long address : new long[] {FIRST - 1, Cell.LOCAL_STORE_BYTES - 1, 1L << 32}) {
      assertThatIndexOutOfBoundsException()
          .isThrownBy(() -> space.data(address, 2).copyIn(0, host, 0, 2));
    }
  }
}
