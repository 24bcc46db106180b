package org.canele.benchmarks.kernel;

import java.nio.ByteBuffer;
import org.canele.Request;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Workload;
import org.canele.sendrecv.Channel;

/**
 * The buffers of a workload's messages in one direction, and the calls that move them. A JVM uses
 * one subclass only, so the calls are inlined.
 */
abstract class Buffers {
  final Channel channel;
  final int peer;
  private final ByteBuffer[] distinct;

  private Buffers(Channel channel, ByteBuffer[] distinct) {
    this.channel = channel;
    this.peer = 1 - channel.rank();
    this.distinct = distinct;
  }

  /** Allocates and fills a workload's buffers, or none if this rank has no use for them. */
  static Buffers allocate(Channel channel, Memory memory, Workload workload, boolean used) {
    var distinct = new ByteBuffer[used ? workload.buffers() : 0];
    int bytes = workload.bytes();
    for (int i = 0; i < distinct.length; i++) {
      distinct[i] =
          memory == Memory.DIRECT ? ByteBuffer.allocateDirect(bytes) : ByteBuffer.allocate(bytes);
      for (int at = 0; at < bytes; at++) {
        distinct[i].put(at, expected(i, at));
      }
    }
    int messages = used ? workload.messages() : 0;
    return memory == Memory.DIRECT
        ? new Direct(channel, distinct, messages)
        : new Heap(channel, distinct, messages);
  }

  abstract void send(int message, long tag) throws InterruptedException;

  abstract void receive(int message, long tag) throws InterruptedException;

  abstract Request startSend(int message, long tag);

  abstract Request startReceive(int message, long tag);

  final void clear() {
    for (ByteBuffer buffer : distinct) {
      buffer.put(0, new byte[buffer.capacity()]);
    }
  }

  final long countRightBytes() {
    long right = 0;
    for (int i = 0; i < distinct.length; i++) {
      for (int at = 0; at < distinct[i].capacity(); at++) {
        right += distinct[i].get(at) == expected(i, at) ? 1 : 0;
      }
    }
    return right;
  }

  /** Never zero, and with a prime period, so that a missing or misplaced chunk shows. */
  private static byte expected(int buffer, int offset) {
    return (byte) ((buffer + offset) % 251 + 1);
  }

  private static final class Direct extends Buffers {
    private final ByteBuffer[] buffers;

    Direct(Channel channel, ByteBuffer[] distinct, int messages) {
      super(channel, distinct);
      buffers = new ByteBuffer[messages];
      for (int i = 0; i < messages; i++) {
        buffers[i] = distinct[i % distinct.length];
      }
    }

    @Override
    void send(int message, long tag) throws InterruptedException {
      channel.send(peer, tag, buffers[message]);
    }

    @Override
    void receive(int message, long tag) throws InterruptedException {
      channel.receive(peer, tag, buffers[message]);
    }

    @Override
    Request startSend(int message, long tag) {
      return channel.startSend(peer, tag, buffers[message]);
    }

    @Override
    Request startReceive(int message, long tag) {
      return channel.startReceive(peer, tag, buffers[message]);
    }
  }

  private static final class Heap extends Buffers {
    private final byte[][] arrays;

    @SuppressWarnings("ByteBufferBackingArray") // Each buffer spans the whole of its own array.
    Heap(Channel channel, ByteBuffer[] distinct, int messages) {
      super(channel, distinct);
      arrays = new byte[messages][];
      for (int i = 0; i < messages; i++) {
        arrays[i] = distinct[i % distinct.length].array();
      }
    }

    @Override
    void send(int message, long tag) throws InterruptedException {
      channel.send(peer, tag, arrays[message]);
    }

    @Override
    void receive(int message, long tag) throws InterruptedException {
      channel.receive(peer, tag, arrays[message]);
    }

    @Override
    Request startSend(int message, long tag) {
      return channel.startSend(peer, tag, arrays[message]);
    }

    @Override
    Request startReceive(int message, long tag) {
      return channel.startReceive(peer, tag, arrays[message]);
    }
  }
}
