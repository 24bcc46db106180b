package org.canele.benchmarks.onesided;

import java.io.IOException;
import org.canele.benchmarks.work.Memory;
import org.canele.benchmarks.work.Worker;
import org.canele.onesided.Domain;

/** The two ranks that measure the onesided interface. */
public final class DomainRanks {
  private DomainRanks() {}

  /** Runs one rank. The arguments are a {@link Memory} and the socket that gives the orders. */
  public static void main(String[] args) throws IOException, InterruptedException {
    try (Domain domain = Domain.open("bench")) {
      Memory memory = Memory.valueOf(args[0]);
      new Worker(Access.values(), workload -> new AccessPart(domain, memory, workload))
          .serve(domain.rank(), args[1]);
    }
  }
}
