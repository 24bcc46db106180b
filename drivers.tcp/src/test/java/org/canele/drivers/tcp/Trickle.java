package org.canele.drivers.tcp;

import java.nio.ByteBuffer;
import java.nio.channels.GatheringByteChannel;
import java.nio.channels.ScatteringByteChannel;
import java.util.Random;

/** A connection to itself, on which most calls move only some of their bytes, or none. */
final class Trickle implements GatheringByteChannel, ScatteringByteChannel {
  /** What has been written and not read, from 0 to the position. */
  private final ByteBuffer stream = ByteBuffer.allocate(4 << 20);

  private final Random random = new Random(1);
  private int readBytes;
  private boolean open = true;

  int calls;
  int largestOffer;

  private int quota() {
    calls++;
    return random.nextInt(1 << random.nextInt(19));
  }

  /** Adds bytes that a driver would not have written. */
  void inject(ByteBuffer bytes) {
    stream.put(bytes);
  }

  @Override
  public long write(ByteBuffer[] sources, int offset, int length) {
    int start = stream.position();
    int quota = quota();
    for (int i = offset; i < offset + length; i++) {
      largestOffer = Math.max(largestOffer, sources[i].remaining());
      int count = Math.min(quota - (stream.position() - start), sources[i].remaining());
      stream.put(sources[i].slice().limit(count));
      sources[i].position(sources[i].position() + count);
    }
    return stream.position() - start;
  }

  @Override
  public long read(ByteBuffer[] targets, int offset, int length) {
    int start = readBytes;
    int end = Math.min(stream.position(), start + quota());
    for (int i = offset; i < offset + length; i++) {
      int count = Math.min(end - readBytes, targets[i].remaining());
      targets[i].put(stream.slice(readBytes, count));
      readBytes += count;
    }
    return !open && start == stream.position() ? -1 : readBytes - start;
  }

  @Override
  public long write(ByteBuffer[] sources) {
    return write(sources, 0, sources.length);
  }

  @Override
  public int write(ByteBuffer source) {
    return (int) write(new ByteBuffer[] {source});
  }

  @Override
  public long read(ByteBuffer[] targets) {
    return read(targets, 0, targets.length);
  }

  @Override
  public int read(ByteBuffer target) {
    return (int) read(new ByteBuffer[] {target});
  }

  @Override
  public boolean isOpen() {
    return open;
  }

  @Override
  public void close() {
    open = false;
  }
}
