package org.canele.benchmarks.contest;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.canele.benchmarks.work.Transport;

/** An installed C MPI, with a C twin that takes orders built against it. */
public final class Peer {
  private final Mpiexec mpi;
  private final Path twin;

  private Peer(Mpiexec mpi, Path twin) {
    this.mpi = mpi;
    this.twin = twin;
  }

  /**
   * Builds a C file that lies beside a class for each MPI on the path, and tells {@code notes} why
   * any is left out.
   */
  public static List<Peer> findAll(
      Workspace workspace, Class<?> beside, String twin, Consumer<String> notes)
      throws InterruptedException {
    List<Peer> peers = new ArrayList<>();
    for (Mpiexec mpi : Mpiexec.findAll(workspace, notes)) {
      mpi.build(beside, twin, List.of("orders.h"), notes)
          .ifPresent(program -> peers.add(new Peer(mpi, program)));
    }
    return peers;
  }

  /** Returns each way in which this MPI runs over the transport. */
  public List<Contestant> contestants(Transport transport, int ranks) {
    return mpi.contestants(transport, ranks, twin);
  }

  /** Returns its name and version. */
  @Override
  public String toString() {
    return mpi.toString();
  }
}
