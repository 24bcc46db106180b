package org.canele.tests.mpi.openmpi;

import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpi.openmpi.Fixtures.committed;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;

import java.lang.foreign.MemorySegment;
import java.util.function.IntUnaryOperator;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import org.canele.Data;
import org.canele.MemorySpace;
import org.canele.cell.Cell;
import org.canele.cell.CellConfig;
import org.canele.cell.LocalStoreSpace;
import org.canele.kit.mpi.MpiTest;

/** Buffers that the CPU cannot address: each rank's are in a local store of its own. */
class MemorySpaceTest {
  private static final int COUNT = 20_000;
  private static final int BYTES = COUNT * Integer.BYTES;

  private final MemorySpace space =
      new LocalStoreSpace(new Cell(CellConfig.DEFAULT.withMemoryBytes(0)), 0, 0);

  private Data holding(IntUnaryOperator value) {
    Data data = space.data(space.allocate(BYTES), BYTES);
    data.copyIn(0, MemorySegment.ofArray(fill(COUNT, value)), 0, BYTES);
    return data;
  }

  private static void assertHolds(Data data, IntUnaryOperator value) {
    int[] values = new int[COUNT];
    data.copyOut(0, MemorySegment.ofArray(values), 0, BYTES);
    assertThat(values).isEqualTo(fill(COUNT, value));
  }

  @MpiTest(drivers = "shm")
  void aBufferedSendFillsTheBlocksOfADatatypeAndNotItsGaps() throws MPIException {
    if (rank() == 0) {
      MPI.attachBuffer(new byte[BYTES]);
      COMM_WORLD.bSend(holding(i -> i % 100), COUNT / 2, INT, 1, 0);
      MPI.detachBuffer();
    } else {
      Data target = holding(_ -> -1);
      Datatype blocks = committed(Datatype.createVector(COUNT / 200, 100, 200, INT));
      COMM_WORLD.recv(target, 1, blocks, 0, 0);
      blocks.free();
      assertHolds(target, i -> i % 200 < 100 ? i % 100 : -1);
    }
  }

  @MpiTest(ranks = 3, drivers = "shm")
  void collectivesBroadcastAndReduce() throws MPIException {
    int me = rank();
    Data mine = holding(i -> i * me);
    Data sum = holding(_ -> 0);

    COMM_WORLD.allReduce(mine, sum, COUNT, INT, MPI.SUM);
    COMM_WORLD.bcast(mine, COUNT, INT, 2);

    assertHolds(sum, i -> 3 * i);
    assertHolds(mine, i -> 2 * i);
  }
}
