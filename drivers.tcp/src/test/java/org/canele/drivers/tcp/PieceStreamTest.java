package org.canele.drivers.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class PieceStreamTest {
  private static final int SIZE = 700_001;

  private final Trickle channel = new Trickle();
  private final PieceSender sender = new PieceSender(channel, Arena.ofAuto());
  private final PieceReceiver receiver = new PieceReceiver(channel, Arena.ofAuto());

  private static MemorySegment allocate(boolean onHeap, int size) {
    return onHeap ? MemorySegment.ofArray(new byte[size]) : Arena.ofAuto().allocate(size);
  }

  /** Returns the sending and receiving ends, in turn, of pieces that have crossed. */
  private List<Transfer> carry(boolean onHeap, long blockBytes, int... sizes) throws IOException {
    List<Transfer> ends = new ArrayList<>();
    for (int size : sizes) {
      byte[] bytes = new byte[size];
      new Random(size).nextBytes(bytes);
      ends.add(
          new Transfer(allocate(onHeap, size).copyFrom(MemorySegment.ofArray(bytes)), blockBytes));
      sender.add(ends.getLast());
      ends.add(new Transfer(allocate(onHeap, size), blockBytes));
      receiver.add(ends.getLast());
    }
    while (sender.hasWork()) {
      sender.move();
    }
    while (receiver.hasWork()) {
      receiver.move();
    }
    return ends;
  }

  @ParameterizedTest
  @CsvSource({"true, 1000000", "false, 1000000", "false, 5000", "false, 16"})
  void piecesSurviveShortAndEmptyWritesAndReads(boolean onHeap, long blockBytes)
      throws IOException {
    List<Transfer> ends = carry(onHeap, blockBytes, SIZE, 1, 126 * 1024, 3_000, 126 * 1024 + 1);

    for (int i = 0; i < ends.size(); i += 2) {
      assertThat(ends.get(i + 1).buffer().mismatch(ends.get(i).buffer())).isEqualTo(-1);
    }
    assertThat(ends).allMatch(end -> end.completions == 1 && end.remaining() == 0);
  }

  @Test
  void largeNativeBlocksAreNotCopied() throws IOException {
    assertThat(carry(false, 5_000, SIZE)).allMatch(end -> end.copiedBytes == 0);
  }

  @ParameterizedTest
  @CsvSource({"true, 1000000", "false, 16"})
  void otherDataIsCopiedOnceInSlices(boolean onHeap, long blockBytes) throws IOException {
    assertThat(carry(onHeap, blockBytes, SIZE)).allMatch(end -> end.copiedBytes == SIZE);
    assertThat(channel.largestOffer).isBetween(64 * 1024, 256 * 1024);
  }

  @Test
  void anIdleTrackMakesNoCall() throws IOException {
    assertThat(sender.move() + receiver.move()).isZero();

    assertThat(channel.calls).isZero();
  }

  @Test
  void theEndOfTheStreamInMidPieceIsAnError() {
    Transfer piece = new Transfer(allocate(false, SIZE), SIZE);
    receiver.add(piece);
    channel.close();

    assertThatIOException().isThrownBy(receiver::move).withMessageContaining("closed");
    assertThat(piece.completions).isZero();
  }
}
