package org.canele.tests.cluster.programs;

import java.nio.ByteBuffer;
import java.util.concurrent.locks.LockSupport;
import org.canele.sendrecv.Channel;

/** Rank 0 sends six times its heap as fast as it can. Rank 1 dawdles over each message. */
public final class Flood {
  private static final int COUNT = 15_000;
  private static final int BYTES = 10_000;

  /** Over ten times what such a message takes on either driver. */
  private static final long DAWDLE_NS = 100_000;

  void main() throws InterruptedException {
    Channel channel = Channel.open("test");
    byte[] message = new byte[BYTES];
    ByteBuffer number = ByteBuffer.wrap(message);
    for (int i = 0; i < COUNT; i++) {
      if (channel.rank() == 0) {
        number.putInt(BYTES - Integer.BYTES, i);
        channel.send(1, 0, message);
      } else {
        channel.receive(0, 0, message);
        if (number.getInt(BYTES - Integer.BYTES) != i) {
          throw new AssertionError("message " + i + " came wrong");
        }
        LockSupport.parkNanos(DAWDLE_NS);
      }
    }
    if (channel.rank() == 1) {
      IO.println("received " + COUNT * BYTES / 1_000_000 + " MB in order");
    }
  }
}
