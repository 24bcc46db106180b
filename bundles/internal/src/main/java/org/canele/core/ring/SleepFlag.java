package org.canele.core.ring;

import static org.canele.core.memory.Segments.asNative;
import static org.canele.core.ring.Ring.INT;

import java.lang.foreign.MemorySegment;
import java.lang.invoke.VarHandle;

/**
 * The word by which a lane's reader says that it has stopped polling. The sleeper raises it and
 * then looks for work; its peer publishes work and then looks at the flag. With a full fence on
 * both sides, at least one of them sees the other.
 */
public record SleepFlag(MemorySegment lane) {
  private static final long AT = Ring.ASLEEP;

  /** For the reader, before its last look for work. */
  public void raise() {
    INT.setOpaque(asNative(lane), AT, 1);
    VarHandle.fullFence();
  }

  /** For the reader, once it polls again. */
  public void lower() {
    INT.setOpaque(asNative(lane), AT, 0);
  }

  /** For the peer, after it has published: lowers the flag, and tells whether it must ring. */
  public boolean claim() {
    VarHandle.fullFence();
    return (int) INT.getOpaque(asNative(lane), AT) != 0
        && (int) INT.getAndSet(asNative(lane), AT, 0) != 0;
  }
}
