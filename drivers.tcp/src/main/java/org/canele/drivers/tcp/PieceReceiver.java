package org.canele.drivers.tcp;

import java.io.EOFException;
import java.io.IOException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ScatteringByteChannel;
import org.canele.core.driver.PacketWrapper;

/** Fills pieces from the payload connection, and never reads past the end of one. */
final class PieceReceiver extends PieceMover {
  static final String CLOSED_IN_MID_MESSAGE =
      "the peer closed the connection in the middle of a large message";

  private final ScatteringByteChannel channel;

  PieceReceiver(ScatteringByteChannel channel, Arena arena) {
    super(channel, arena);
    this.channel = channel;
  }

  @Override
  long transfer(ByteBuffer[] blocks, int first, int count) throws IOException {
    return checked(count == 1 ? channel.read(blocks[first]) : channel.read(blocks, first, count));
  }

  @Override
  long transfer(LinuxSocket socket, MemorySegment block) throws IOException {
    return socket.read(block);
  }

  @Override
  boolean beginSlice(PacketWrapper piece, Stage stage) {
    stage.buffer().clear().limit((int) Math.min(piece.remaining(), stage.memory().byteSize()));
    return true;
  }

  @Override
  long transferSlice(PacketWrapper piece, Stage stage) throws IOException {
    int from = stage.buffer().position();
    long count = checked(channel.read(stage.buffer()));
    return count == 0 || piece.copyIn(stage.memory(), from, count) == count ? count : -1;
  }

  private static long checked(long count) throws EOFException {
    if (count < 0) {
      throw new EOFException(CLOSED_IN_MID_MESSAGE);
    }
    return count;
  }
}
