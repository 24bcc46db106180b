package org.canele.drivers.tcp;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.WritableByteChannel;
import org.canele.core.driver.PacketWrapper;
import org.jspecify.annotations.Nullable;

/**
 * Writes each packet in one call, straight from its wrapper. The backlog is never more than the
 * rest of one packet: later messages wait in the gate, where the strategy can pack them together.
 */
final class PacketWriter {
  private final WritableByteChannel channel;
  private @Nullable PacketWrapper backlog;
  private int writtenBytes;

  PacketWriter(WritableByteChannel channel) {
    this.channel = channel;
  }

  boolean isIdle() {
    return backlog == null;
  }

  void post(PacketWrapper packet) throws IOException {
    ByteBuffer bytes = packet.bytes();
    bytes.putInt(0, bytes.limit());
    writtenBytes = channel.write(bytes);
    settle(packet, bytes);
  }

  /** Writes more of the backlog, and returns the number of bytes. */
  int resume() throws IOException {
    PacketWrapper packet = backlog;
    if (packet == null) {
      return 0;
    }
    ByteBuffer bytes = packet.bytes().position(writtenBytes);
    int count = channel.write(bytes);
    writtenBytes += count;
    settle(packet, bytes);
    return count;
  }

  private void settle(PacketWrapper packet, ByteBuffer bytes) {
    if (bytes.hasRemaining()) {
      backlog = packet;
    } else {
      backlog = null;
      packet.complete();
    }
  }
}
