package org.canele.drivers.tcp;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;
import static org.canele.core.driver.PacketWrapper.FRAME_BYTES;
import static org.canele.core.driver.PacketWrapper.MOST_PACKET_BYTES;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.canele.core.driver.RailListener;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class PacketStreamTest implements RailListener {
  private final Trickle channel = new Trickle();
  private final PacketWriter writer = new PacketWriter(channel);
  private final PacketReader reader = new PacketReader(channel, Arena.ofAuto(), this);
  private final List<ByteBuffer> received = new ArrayList<>();

  @Override
  public void received(MemorySegment buffer, long offset, int length) {
    received.add(ByteBuffer.wrap(buffer.asSlice(offset, length).toArray(JAVA_BYTE)));
  }

  @Override
  public void handBack(MemorySegment buffer, long offset, int length) {
    throw new AssertionError("TCP hands nothing back");
  }

  @Override
  public void failed(String cause) {
    throw new AssertionError(cause);
  }

  @Test
  void packetsSurviveShortAndEmptyWritesAndReads() throws IOException {
    Random random = new Random(2);
    int[] sizes = {FRAME_BYTES, MOST_PACKET_BYTES, 5, 37, MOST_PACKET_BYTES - 1, 1_000, 30_001};
    List<ByteBuffer> sent = new ArrayList<>();
    for (int i = 0; i < 120; i++) {
      byte[] bytes = new byte[sizes[random.nextInt(sizes.length)]];
      random.nextBytes(bytes);
      Transfer packet = new Transfer(MemorySegment.ofArray(bytes), 0);
      writer.post(packet);
      while (!writer.isIdle()) {
        assertThat(packet.completions).isZero();
        writer.resume();
      }
      assertThat(packet.completions).isOne();
      sent.add(ByteBuffer.wrap(bytes));
    }

    while (received.size() < sent.size()) {
      reader.read();
    }

    assertThat(received).isEqualTo(sent);
  }

  @Test
  void anIdlePollMakesOneCall() throws IOException {
    assertThat(reader.read() + writer.resume()).isZero();

    assertThat(channel.calls).isOne();
  }

  @ParameterizedTest
  @ValueSource(ints = {0, FRAME_BYTES - 1, MOST_PACKET_BYTES + 1, -1})
  void aLengthThatNoPacketHasIsAnError(int length) {
    channel.inject(ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putInt(0, length));

    assertThatIOException()
        .isThrownBy(this::readForEver)
        .withMessageContaining(Integer.toUnsignedString(length) + " bytes");
    assertThat(received).isEmpty();
  }

  @Test
  void halfAPacketBeforeTheEndIsNotDelivered() {
    channel.inject(ByteBuffer.allocate(8).order(ByteOrder.LITTLE_ENDIAN).putInt(0, 9));
    channel.close();

    assertThatIOException().isThrownBy(this::readForEver).withMessageContaining("closed");
    assertThat(received).isEmpty();
  }

  private void readForEver() throws IOException {
    while (!Thread.interrupted()) {
      reader.read();
    }
  }
}
