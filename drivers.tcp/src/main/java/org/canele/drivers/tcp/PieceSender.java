package org.canele.drivers.tcp;

import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import org.canele.core.driver.PacketWrapper;

/** Writes pieces to the payload connection. */
final class PieceSender extends PieceMover {
  private final GatheringByteChannel channel;

  PieceSender(GatheringByteChannel channel, Arena arena) {
    super(channel, arena);
    this.channel = channel;
  }

  @Override
  long transfer(ByteBuffer[] blocks, int first, int count) throws IOException {
    return count == 1 ? channel.write(blocks[first]) : channel.write(blocks, first, count);
  }

  @Override
  long transfer(LinuxSocket socket, MemorySegment block) throws IOException {
    return socket.write(block);
  }

  @Override
  boolean beginSlice(PacketWrapper piece, Stage stage) {
    long count = piece.copyOut(stage.memory(), 0, stage.memory().byteSize());
    stage.buffer().clear().limit((int) count);
    return count > 0;
  }

  @Override
  long transferSlice(PacketWrapper piece, Stage stage) throws IOException {
    return channel.write(stage.buffer());
  }
}
