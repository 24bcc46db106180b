package org.canele.drivers.shm;

import static org.canele.drivers.shm.Layout.INT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The word by which a lane's reader says that it has stopped polling. The sleeper raises it and
 * then looks for work; its peer publishes work and then looks at the flag. With a full fence on
 * both sides, at least one of them sees the other.
 */
record SleepFlag(MemorySegment lane) {
  private static final long AT = Layout.ASLEEP;

  void raise() {
    INT.setOpaque(lane, AT, 1);
    VarHandle.fullFence();
  }

  void lower() {
    INT.setOpaque(lane, AT, 0);
  }

  /** For the peer, after it has published: lowers the flag, and tells whether it must ring. */
  boolean claim() {
    VarHandle.fullFence();
    return (int) INT.getOpaque(lane, AT) != 0 && (int) INT.getAndSet(lane, AT, 0) != 0;
  }
}
