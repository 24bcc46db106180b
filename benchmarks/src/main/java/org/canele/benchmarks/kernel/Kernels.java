package org.canele.benchmarks.kernel;

import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Part;
import org.canele.benchmarks.work.TwoSided;
import org.canele.benchmarks.work.Workload;
import org.canele.sendrecv.Channel;

/** Makes the kernels. */
public final class Kernels {
  private Kernels() {}

  /** Returns this rank's part in a {@link TwoSided} workload, on a channel of two ranks. */
  public static Part of(Channel channel, Memory memory, Workload workload) {
    return switch ((TwoSided) workload.pattern()) {
      case PING_PONG -> new PingPong(channel, memory, workload);
      case WINDOW -> new Window(channel, memory, workload);
      case SHUFFLE -> new Shuffle(channel, memory, workload);
    };
  }
}
