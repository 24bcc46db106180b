package org.canele.cell;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;
import static org.canele.cell.Machines.ALL_TAGS;
import static org.canele.cell.Machines.MEMORY_BYTES;
import static org.canele.cell.Machines.SMALL;
import static org.canele.cell.Machines.assertBreaks;
import static org.canele.cell.Machines.noise;
import static org.canele.cell.Machines.stored;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.util.Collections;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Each limit of a command, from both sides. */
class DmaRulesTest {
  @AutoClose private final Cell cell = new Cell(SMALL);
  private final Spu spu = cell.spu(0);
  private final Mfc mfc = spu.mfc();

  @ParameterizedTest
  @CsvSource({
    "1, 17, 1",
    "2, 18, 2",
    "4, 20, 4",
    "8, 24, 8",
    "16, 32, 0",
    "16, 32, 16",
    "16, 160, 48",
    "0, 0, 16384",
    "262128, 0, 16",
    "0, 1048560, 16"
  })
  void aLegalTransferMovesItsBytesAndNoOthers(int local, long effective, int bytes) {
    cell.ppe().store(effective, noise(bytes));

    mfc.get(local, effective, bytes, 0);
    mfc.put(local, Cell.localStoreAddress(1) + local, bytes, 0, Order.FENCE);
    mfc.awaitAll(ALL_TAGS);

    byte[] expected = new byte[Cell.LOCAL_STORE_BYTES];
    System.arraycopy(noise(bytes), 0, expected, local, bytes);
    assertThat(cell.spu(1).localStore().mismatch(MemorySegment.ofArray(expected))).isEqualTo(-1);
  }

  @ParameterizedTest
  @CsvSource({
    "0, 0, 3, SIZE",
    "0, 0, 12, SIZE",
    "0, 0, 15, SIZE",
    "0, 0, 17, SIZE",
    "0, 0, 24, SIZE",
    "0, 0, -16, SIZE",
    "0, 0, 16400, MAX_SIZE",
    "1, 1, 2, ALIGNMENT",
    "2, 2, 4, ALIGNMENT",
    "4, 4, 8, ALIGNMENT",
    "8, 8, 16, ALIGNMENT",
    "0, 8, 32, ALIGNMENT",
    "0, 1, 1, SAME_OFFSET",
    "0, 8, 8, SAME_OFFSET",
    "262128, 0, 32, LOCAL_STORE",
    "262144, 0, 1, LOCAL_STORE",
    "-16, 0, 16, LOCAL_STORE",
    "0, 1048560, 32, MAPPED",
    "0, -16, 16, MAPPED"
  })
  void anIllegalTransferNamesItsRuleAndDoesNothing(
      int local, long effective, int bytes, Rule rule) {
    List<ListElement> list = List.of(new ListElement(effective, bytes));

    assertBreaks(rule, () -> mfc.get(local, effective, bytes, 0));
    assertBreaks(rule, () -> mfc.put(local, effective, bytes, 0));
    assertBreaks(rule, () -> mfc.putList(local, list, 0, Order.NONE));
    assertBreaks(rule, () -> cell.ppe().proxy(0).get(local, effective, bytes, 0));
    cell.finish();
    assertThat(cell.report().dmas()).isZero();
  }

  @Test
  void anSpuLoadsOnlyFromItsLocalStoreAndOthersReachOnlyThat() {
    long end = Cell.localStoreAddress(0) + 256 * 1024;

    assertThat(spu.localStore().get(ValueLayout.JAVA_BYTE, 256 * 1024 - 1)).isZero();
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> spu.localStore().get(ValueLayout.JAVA_BYTE, 256 * 1024));
    cell.spu(1).mfc().get(0, end - 16, 16, 0);
    assertBreaks(Rule.MAPPED, () -> cell.spu(1).mfc().get(0, end, 16, 0));
  }

  @Test
  void aChipHasEightSpesAndAMachineAtMostTwoChips() {
    assertThat(cell.spu(7).number()).isEqualTo(7);
    assertThatIllegalArgumentException().isThrownBy(() -> cell.spu(8));
    assertBreaks(Rule.MAPPED, () -> mfc.get(0, Cell.localStoreAddress(8), 16, 0));
    try (Cell blade = new Cell(SMALL.withChips(2))) {
      assertThat(blade.spu(15).number()).isEqualTo(15);
      assertThatIllegalArgumentException().isThrownBy(() -> blade.spu(16));
    }
    assertThatIllegalArgumentException().isThrownBy(() -> SMALL.withChips(3));
  }

  @Test
  void thereAreThirtyTwoTags() {
    mfc.get(0, 0, 16, 0);
    mfc.get(0, 0, 16, 31);

    assertThat(mfc.completed(ALL_TAGS)).isEqualTo(0x7fff_fffe);
    assertBreaks(Rule.TAG, () -> mfc.get(0, 0, 16, 32));
    assertBreaks(Rule.TAG, () -> mfc.get(0, 0, 16, -1));
  }

  @Test
  void aListHasOneTo2048Elements() {
    cell.ppe().store(0, noise(16));
    ListElement element = new ListElement(0, 16);

    mfc.getList(0, List.of(element), 0, Order.NONE);
    mfc.getList(0, Collections.nCopies(2048, element), 0, Order.NONE);
    mfc.awaitAll(ALL_TAGS);

    assertThat(stored(spu, 2047 * 16, 16)).isEqualTo(noise(16));
    assertBreaks(Rule.LIST_LENGTH, () -> mfc.getList(0, List.of(), 0, Order.NONE));
    assertBreaks(
        Rule.LIST_LENGTH, () -> mfc.getList(0, Collections.nCopies(2049, element), 0, Order.NONE));
    assertBreaks(
        Rule.PROXY_LIST, () -> cell.ppe().proxy(0).getList(0, List.of(element), 0, Order.NONE));
  }

  @Test
  void aListIsContiguousInTheLocalStoreAndMustFitThere() {
    List<ListElement> whole = Collections.nCopies(16, new ListElement(0, 16384));
    MemorySegment.copy(noise(48), 0, spu.localStore(), ValueLayout.JAVA_BYTE, 0, 48);

    mfc.putList(0, List.of(new ListElement(4096, 32), new ListElement(64, 16)), 0, Order.NONE);
    mfc.awaitAll(ALL_TAGS);

    assertThat(cell.ppe().load(4096, 32)).isEqualTo(stored(spu, 0, 32));
    assertThat(cell.ppe().load(64, 16)).isEqualTo(stored(spu, 32, 16));
    mfc.getList(0, whole, 0, Order.NONE);
    assertBreaks(Rule.LOCAL_STORE, () -> mfc.getList(16, whole, 0, Order.NONE));
  }

  @Test
  void anyRangeCanBeCoveredByLegalTransfers() {
    cell.ppe().store(0, noise(MEMORY_BYTES));
    for (int start = 0; start < 16; start++) {
      for (int bytes : new int[] {1, 2, 3, 7, 15, 16, 17, 31, 47, 16_385, 40_001}) {
        spu.localStore().asSlice(0, bytes + 17).fill((byte) 0);

        mfc.getList(start, ListElement.covering(start, bytes), 0, Order.NONE);
        mfc.awaitAll(ALL_TAGS);

        assertThat(stored(spu, start, bytes)).isEqualTo(cell.ppe().load(start, bytes));
        assertThat(stored(spu, start + bytes, 1)).containsOnly(0);
      }
    }
  }

  @Test
  void aWindowIsReachableUntilItCloses() {
    MemorySegment host = Arena.ofAuto().allocate(32, 16).copyFrom(MemorySegment.ofArray(noise(32)));
    Window window = cell.map(host);

    mfc.get(0, window.address(), 32, 0);
    mfc.awaitAll(ALL_TAGS);

    assertThat(stored(spu, 0, 32)).isEqualTo(noise(32));
    assertBreaks(Rule.MAPPED, () -> mfc.get(0, window.address(), 48, 0));
    window.close();
    assertBreaks(Rule.MAPPED, () -> mfc.get(0, window.address(), 32, 0));
    assertThatIllegalArgumentException()
        .isThrownBy(() -> cell.map(MemorySegment.ofArray(new byte[16])));
  }
}
