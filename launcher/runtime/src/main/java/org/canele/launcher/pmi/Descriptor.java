package org.canele.launcher.pmi;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemoryLayout;
import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.channels.ByteChannel;
import java.nio.channels.Channels;
import org.canele.launcher.natives.Natives;

/**
 * A socket that the process has inherited, which Java has no way to open. Unlike read and write,
 * recv and send refuse a file that has come to have the same number.
 */
final class Descriptor implements ByteChannel {
  private static final int EINTR = 4;
  private static final FunctionDescriptor TRANSFER =
      FunctionDescriptor.of(JAVA_LONG, JAVA_INT, ADDRESS, JAVA_LONG, JAVA_INT);
  private static final long ERRNO =
      Linker.Option.captureStateLayout().byteOffset(MemoryLayout.PathElement.groupElement("errno"));

  private final int number;
  private final Natives.Function recv = find("recv");
  private final Natives.Function send = find("send");

  Descriptor(int number) {
    this.number = number;
  }

  private static Natives.Function find(String name) {
    return Natives.libc().function(name, TRANSFER, Linker.Option.captureCallState("errno"));
  }

  InputStream input() {
    return Channels.newInputStream(this);
  }

  OutputStream output() {
    return Channels.newOutputStream(this);
  }

  @Override
  public int read(ByteBuffer into) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocate(into.remaining());
      int count = transfer(recv, bytes, arena);
      into.put(bytes.asSlice(0, count).toArray(JAVA_BYTE));
      return count == 0 ? -1 : count;
    }
  }

  @Override
  public int write(ByteBuffer from) throws IOException {
    try (Arena arena = Arena.ofConfined()) {
      MemorySegment bytes = arena.allocate(from.remaining());
      int count = transfer(send, bytes.copyFrom(MemorySegment.ofBuffer(from)), arena);
      from.position(from.position() + count);
      return count;
    }
  }

  private int transfer(Natives.Function call, MemorySegment bytes, Arena arena) throws IOException {
    MemorySegment state = arena.allocate(Linker.Option.captureStateLayout());
    while (true) {
      long count = call.call(state, number, bytes, bytes.byteSize(), 0);
      int errno = state.get(JAVA_INT, ERRNO);
      if (count >= 0) {
        return (int) count;
      }
      if (errno != EINTR) {
        throw new IOException(
            "PMI_FD=%d is no open socket (errno %d); a program between the launcher and java must leave it open"
                .formatted(number, errno));
      }
    }
  }

  @Override
  public boolean isOpen() {
    return true;
  }

  /** The launcher learns of the process's end from this socket, so it stays open until then. */
  @Override
  public void close() {}
}
