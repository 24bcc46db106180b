package org.canele.benchmarks;

import java.io.IOException;
import java.time.Duration;
import mpi.MPI;
import mpi.MPIException;
import org.canele.benchmarks.kernel.Kernels;
import org.canele.benchmarks.work.Benchmark;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.TwoSided;
import org.canele.benchmarks.work.Worker;
import org.canele.sendrecv.Channel;

/**
 * The program of the two Java ranks. {@link PointToPoint} gives it a socket to take orders from. To
 * profile a workload, name it instead, with the seconds to run for:
 *
 * <pre>
 * canele run -n 2 --drivers shm -cp JAR org.canele.benchmarks.Ranks direct rate 10
 * </pre>
 */
public final class Ranks {
  static final String BY_MPI = "mpi-";

  private static final String USAGE =
      "usage: Ranks [mpi-]direct|[mpi-]heap (WORKLOAD SECONDS | --orders SOCKET)";

  private Ranks() {}

  /** Runs one rank. */
  public static void main(String[] args) throws IOException, InterruptedException, MPIException {
    try (Channel channel = Channel.open("bench")) {
      if (args.length != 3 || channel.size() != 2) {
        throw new IllegalArgumentException(USAGE + ", as a job of two ranks");
      }
      boolean byMpi = args[0].startsWith(BY_MPI);
      Memory memory = Names.choose(args[0].substring(byMpi ? BY_MPI.length() : 0), Memory.values());
      if (byMpi) {
        MPI.Init(args);
      }
      var worker =
          new Worker(
              TwoSided.values(),
              work ->
                  byMpi
                      ? Kernels.onMpi(channel.rank(), memory, work)
                      : Kernels.of(channel, memory, work));
      if (args[1].equals("--orders")) {
        worker.serve(channel.rank(), args[2]);
      } else {
        Benchmark benchmark = Names.choose(args[1], Benchmark.values());
        new Solo(channel, worker).run(benchmark, Duration.ofSeconds(Long.parseLong(args[2])));
      }
      if (byMpi) {
        MPI.Finalize();
      }
    }
  }
}
