package org.canele;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatIndexOutOfBoundsException;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.IntBuffer;
import java.util.Collections;
import java.util.HexFormat;
import java.util.concurrent.CompletableFuture;
import org.canele.core.memory.Memory;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class DataTest {
  /** Returns the bytes that would travel, which must not depend on whether they are wrapped. */
  private static String wire(Object memory) {
    byte[] plain = new byte[(int) Memory.size(memory)];
    Memory.copyOut(memory, 0, MemorySegment.ofArray(plain), 0, plain.length);
    byte[] wrapped = new byte[plain.length];
    Memory.describe(memory).copyOut(0, MemorySegment.ofArray(wrapped), 0, wrapped.length);
    assertThat(wrapped).isEqualTo(plain);
    return HexFormat.of().formatHex(plain);
  }

  @Test
  void elementsTravelLittleEndian() {
    assertThat(wire(new byte[] {1, -1})).isEqualTo("01ff");
    assertThat(wire(new boolean[] {true, false})).isEqualTo("0100");
    assertThat(wire(new short[] {0x0102})).isEqualTo("0201");
    assertThat(wire(new char[] {'A'})).isEqualTo("4100");
    assertThat(wire(new int[] {0x01020304})).isEqualTo("04030201");
    assertThat(wire(new float[] {1f})).isEqualTo("0000803f");
    assertThat(wire(new long[] {0x0102030405060708L})).isEqualTo("0807060504030201");
    assertThat(wire(new double[] {1d})).isEqualTo("000000000000f03f");
    assertThat(wire(ByteBuffer.allocate(4).asIntBuffer().put(0, 0x01020304))).isEqualTo("04030201");
  }

  @Test
  void aRangeCountsElementsAndABufferRunsFromPositionToLimit() {
    int[] values = {1, 2, 3, 4};

    assertThat(wire(Data.of(values, 1, 2))).isEqualTo("0200000003000000");
    assertThat(wire(IntBuffer.wrap(values, 1, 2))).isEqualTo("0200000003000000");
    assertThat(wire(Data.of(new boolean[] {true, false, true}, 1, 2))).isEqualTo("0001");
    assertThat(wire(CharBuffer.wrap("abc", 1, 3))).isEqualTo("62006300");
  }

  @Test
  void anyByteButZeroIsTrue() {
    boolean[] flags = new boolean[3];

    Data.of(flags).copyIn(0, MemorySegment.ofArray(new byte[] {2, 0, -1}), 0, 3);

    assertThat(flags).containsExactly(true, false, true);
  }

  @ParameterizedTest
  @CsvSource({"-1, 1", "0, 9", "8, 1", "1, -1", "1, 2147483647"})
  void aRangeOutsideItsArrayIsRefused(int from, int count) {
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Data.of(new double[8], from, count))
        .withMessageContaining("length 8");
    assertThatIndexOutOfBoundsException().isThrownBy(() -> Data.of(new byte[8]).slice(from, count));
  }

  @ParameterizedTest
  @CsvSource({"3, 4, 7", "1, 18, 18", "4611686018427387905, 4, 4", "2, 1, 9223372036854775807"})
  void blocksThatDoNotFitAreRefusedEvenIfTheirSizeOverflows(long count, long block, long stride) {
    assertThatIndexOutOfBoundsException()
        .isThrownBy(() -> Data.of(new byte[17]).strided(count, block, stride))
        .withMessageContaining("17 bytes");
  }

  @ParameterizedTest
  @CsvSource({"-1, 1, 1", "1, -1, 1", "2, 4, 3"})
  void negativeOrOverlappingBlocksAreRefused(long count, long block, long stride) {
    assertThatIllegalArgumentException()
        .isThrownBy(() -> Data.of(new byte[17]).strided(count, block, stride));
  }

  @Test
  void offsetsPastFourGibibytesReachTheRightByte() {
    byte[] block = new byte[1_000_003];
    block[7] = 42;
    Data huge = Data.concat(Collections.nCopies(5_000, Data.of(block)));

    assertThat(huge.size()).isEqualTo(5_000_015_000L);
    assertThat(wire(huge.slice(4_999L * block.length + 6, 2))).isEqualTo("002a");
    assertThat(wire(huge.slice(7, huge.size() - 7).strided(2, 1, 4_500L * block.length)))
        .isEqualTo("2a2a");
  }

  @Test
  void oneReadOnlyBlockMakesTheWholeReadOnly() {
    Data writable = Data.of(new byte[8]);
    Data readOnly = Data.of(ByteBuffer.allocate(8).asIntBuffer().asReadOnlyBuffer());

    assertThat(Data.concat(writable, writable.strided(2, 1, 4)).isReadOnly()).isFalse();
    assertThat(Data.concat(writable, readOnly.strided(2, 1, 4)).isReadOnly()).isTrue();
    assertThat(Data.of(CharBuffer.wrap("text")).isReadOnly()).isTrue();
  }

  @Test
  void confinedMemoryCanBeBorrowedForOtherThreadsButNotRetained() {
    try (Arena arena = Arena.ofConfined()) {
      Data data = Data.concat(Data.of(arena.allocate(4).fill((byte) 1)).strided(2, 1, 2));
      Object borrowed = Memory.borrow(data);

      assertThat(CompletableFuture.supplyAsync(() -> wire(borrowed)).join()).isEqualTo("0101");
      assertThatIllegalArgumentException().isThrownBy(() -> Memory.retain(data));
    }
  }

  @Test
  void borrowingDoesNotReviveClosedMemory() {
    Arena arena = Arena.ofConfined();
    MemorySegment segment = arena.allocate(4);
    arena.close();

    assertThatIllegalStateException().isThrownBy(() -> wire(Memory.borrow(segment)));
  }
}
