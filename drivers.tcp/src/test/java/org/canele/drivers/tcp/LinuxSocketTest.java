package org.canele.drivers.tcp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.util.Arrays;
import java.util.Random;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;

@EnabledOnOs(value = OS.LINUX, disabledReason = "other systems stage the heap")
class LinuxSocketTest {
  private SocketChannel near;
  private SocketChannel far;

  @BeforeEach
  void connect() throws IOException {
    try (ServerSocketChannel server = ServerSocketChannel.open()) {
      server.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
      near = SocketChannel.open(server.getLocalAddress());
      far = server.accept();
    }
    near.configureBlocking(false);
    far.configureBlocking(false);
  }

  @AfterEach
  void close() throws IOException {
    near.close();
    far.close();
  }

  @Test
  void anArrayLongerThanTheSocketsBuffersArrivesInParts() throws IOException {
    double[] sent = new Random(1).doubles(4 << 20).toArray();
    double[] received = new double[sent.length];
    MemorySegment out = MemorySegment.ofArray(sent);
    MemorySegment in = MemorySegment.ofArray(received);
    LinuxSocket writer = LinuxSocket.of(near);
    LinuxSocket reader = LinuxSocket.of(far);
    assertThat(reader.read(in)).as("with nothing to read").isZero();
    while (in.byteSize() > 0) {
      out = out.asSlice(writer.write(out));
      in = in.asSlice(reader.read(in));
    }
    assertThat(MemorySegment.ofArray(sent).mismatch(MemorySegment.ofArray(received))).isEqualTo(-1);
  }

  @Test
  void aBusyRailPassesTheHeapInPlaceAndItsIdlePollsMakeNoViews() throws IOException {
    byte[] sent = new byte[32 << 20];
    new Random(1).nextBytes(sent);
    byte[] received = new byte[sent.length];
    Transfer out = new Transfer(MemorySegment.ofArray(sent), sent.length);
    Transfer in = new Transfer(MemorySegment.ofArray(received), sent.length);
    try (Arena arena = Arena.ofConfined()) {
      PieceSender sender = new PieceSender(near, arena);
      PieceReceiver receiver = new PieceReceiver(far, arena);
      sender.add(out);
      receiver.add(in);
      while (in.remaining() > 12 << 20) {
        sender.move();
        receiver.move();
      }
      while (in.remaining() > out.remaining()) {
        receiver.move();
      }
      receiver.move();
      int vectors = in.vectors;

      assertThat(receiver.move() + receiver.move()).isZero();
      assertThat(in.vectors).isEqualTo(vectors);

      while (receiver.hasWork()) {
        sender.move();
        receiver.move();
      }
    }
    assertThat(in.copiedBytes).isLessThan(17 << 20);
    assertThat(Arrays.mismatch(sent, received)).isEqualTo(-1);
  }

  @Test
  void aClosedPeerFailsBothDirections() throws IOException {
    LinuxSocket socket = LinuxSocket.of(near);
    MemorySegment bytes = MemorySegment.ofArray(new byte[100]);
    far.close();
    assertThatThrownBy(
            () -> {
              while (true) {
                socket.read(bytes);
              }
            })
        .isInstanceOf(EOFException.class);
    assertThatThrownBy(
            () -> {
              while (true) {
                socket.write(bytes);
              }
            })
        .isInstanceOf(IOException.class)
        .hasMessageContaining("errno");
  }
}
