package org.example.unix;

import static java.nio.channels.SelectionKey.OP_READ;
import static java.nio.channels.SelectionKey.OP_WRITE;
import static java.util.Objects.requireNonNull;
import static org.canele.core.driver.PacketWrapper.FRAME_BYTES;
import static org.canele.core.driver.PacketWrapper.MOST_PACKET_BYTES;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.SocketChannel;
import java.util.List;
import org.canele.core.driver.LargeTrack;
import org.canele.core.driver.PacketWrapper;
import org.canele.core.driver.Rail;
import org.canele.core.driver.RailListener;
import org.canele.core.driver.SmallTrack;
import org.jspecify.annotations.Nullable;

/** One socket that carries packets, each with its length in its frame. */
final class UnixRail implements Rail, SmallTrack {
  private final SocketChannel socket;
  private final SelectionKey key;
  private final List<UnixRail> started;
  private final ByteBuffer out = ByteBuffer.allocateDirect(MOST_PACKET_BYTES).limit(0);
  private final ByteBuffer in = ByteBuffer.allocateDirect(2 * MOST_PACKET_BYTES);
  private final MemorySegment inMemory = MemorySegment.ofBuffer(in);
  private @Nullable RailListener listener;

  UnixRail(SocketChannel socket, SelectionKey key, List<UnixRail> started) {
    this.socket = socket;
    this.key = key;
    this.started = started;
  }

  @Override
  public SmallTrack small() {
    return this;
  }

  /** The engine then cuts large messages into packets. */
  @Override
  public @Nullable LargeTrack large() {
    return null;
  }

  @Override
  public void start(RailListener engine) {
    listener = engine;
    started.add(this);
  }

  @Override
  public boolean hasRoom(int bytes) {
    return !out.hasRemaining();
  }

  @Override
  public void post(PacketWrapper packet) {
    out.clear().put(packet.bytes()).flip().putInt(0, out.limit());
    packet.complete();
    try {
      socket.write(out);
    } catch (IOException broken) {
      // The next poll meets it again, after it has read the peer's last packets.
    }
  }

  int poll() {
    RailListener engine = requireNonNull(listener);
    try {
      int read = socket.read(in);
      if (read < 0) {
        throw new IOException("the peer has closed the socket");
      }
      deliver(engine);
      return read + (out.hasRemaining() ? socket.write(out) : 0);
    } catch (IOException broken) {
      engine.failed(String.valueOf(broken.getMessage()));
      return 1;
    }
  }

  private void deliver(RailListener engine) throws IOException {
    for (in.flip(); in.remaining() >= FRAME_BYTES; ) {
      int length = in.getInt(in.position());
      if (length < FRAME_BYTES || length > MOST_PACKET_BYTES) {
        throw new IOException("the peer announced a packet of " + length + " bytes");
      }
      if (length > in.remaining()) {
        break;
      }
      engine.received(inMemory, in.position(), length);
      in.position(in.position() + length);
    }
    in.compact();
  }

  void arm() {
    key.interestOps(out.hasRemaining() ? OP_READ | OP_WRITE : OP_READ);
  }

  @Override
  public void close() {
    if (listener != null) {
      started.remove(this);
    }
    try {
      socket.close();
    } catch (IOException failure) {
      throw new UncheckedIOException(failure);
    }
    // A registered socket is really closed only by its selector's next turn.
    key.selector().wakeup();
  }
}
