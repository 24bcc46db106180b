package org.canele.benchmarks.kernel;

import java.util.HashMap;
import java.util.Map;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Order;
import org.canele.benchmarks.work.Workload;
import org.canele.sendrecv.Channel;

/** Carries out orders on one rank, for one thread. */
public final class Worker {
  private final Channel channel;
  private final Memory memory;

  /** Kept, so that a workload meets the same memory at every turn. */
  private final Map<Workload, Kernel> kernels = new HashMap<>();

  /** Makes a worker on a channel of two ranks. */
  public Worker(Channel channel, Memory memory) {
    this.channel = channel;
    this.memory = memory;
  }

  /** Does this rank's part, and returns its answer. */
  public long[] execute(Order order) throws InterruptedException {
    Kernel kernel = kernels.computeIfAbsent(order.workload(), this::newKernel);
    if (order.rounds() == 0) {
      return new long[] {kernel.countRightBytes()};
    }
    var times = new long[order.rounds()];
    for (int i = 0; i < times.length; i++) {
      times[i] = kernel.timeRound(order.iterations());
    }
    return times;
  }

  private Kernel newKernel(Workload workload) {
    return switch (workload.pattern()) {
      case PING_PONG -> new PingPong(channel, memory, workload);
      case WINDOW -> new Window(channel, memory, workload);
      case SHUFFLE -> new Shuffle(channel, memory, workload);
    };
  }
}
