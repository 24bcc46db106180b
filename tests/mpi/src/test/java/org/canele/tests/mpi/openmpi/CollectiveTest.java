package org.canele.tests.mpi.openmpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.ANY_TAG;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpi.openmpi.Fixtures.assertBothForms;
import static org.canele.tests.mpi.openmpi.Fixtures.blank;
import static org.canele.tests.mpi.openmpi.Fixtures.committed;
import static org.canele.tests.mpi.openmpi.Fixtures.direct;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;
import static org.canele.tests.mpi.openmpi.Fixtures.size;

import java.nio.IntBuffer;
import mpi.Comm;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Request;
import org.canele.kit.mpi.MpiTest;
import org.junit.jupiter.api.BeforeEach;

/** The collectives that move data. In the "v" calls rank r has r ints, and blocks go in reverse. */
class CollectiveTest {
  private final Comm all = COMM_WORLD;
  private int me;
  private int n;
  private int root;
  private boolean atRoot;
  private int[] mine;
  private int[] everyones;
  private int[] onlyMine;
  private int[] counts;
  private int[] displs;
  private int[] myUneven;
  private int[] allUneven;
  private int[] onlyMyUneven;

  @BeforeEach
  void setUp() throws MPIException {
    me = rank();
    n = size();
    root = n - 1;
    atRoot = me == root;
    mine = ints(2 * me, 2 * me + 1);
    everyones = fill(2 * n, i -> i);
    onlyMine = fill(2 * n, i -> i / 2 == me ? i : -1);
    counts = fill(n, r -> r);
    displs = fill(n, r -> (n - 1 - r) * n);
    myUneven = fill(me, _ -> me);
    allUneven = fill(n * n, i -> i % n < n - 1 - i / n ? n - 1 - i / n : -1);
    onlyMyUneven = fill(n * n, i -> allUneven[i] == me ? me : -1);
  }

  @MpiTest(ranks = {2, 3, 8})
  void noRankLeavesABarrierBeforeAllHaveEntered() throws Exception {
    Comm other = all.dup();
    Request barrier = atRoot ? MPI.REQUEST_NULL : all.iBarrier();
    other.barrier();
    assertThat(barrier.test()).isEqualTo(atRoot);
    other.barrier();
    (atRoot ? all.iBarrier() : barrier).waitFor();
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void broadcast() throws Exception {
    int[] large = fill(70_000, i -> 3 * i);
    assertBothForms(
        atRoot ? large : blank(large.length),
        large,
        b -> all.bcast(b, large.length, INT, root),
        b -> all.iBcast(b, large.length, INT, root));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void gather() throws Exception {
    assertBothForms(
        blank(2 * n),
        atRoot ? everyones : blank(2 * n),
        b -> all.gather(mine, 2, INT, b, 2, INT, root),
        b -> all.iGather(direct(mine), 2, INT, b, 2, INT, root));
    assertBothForms(
        atRoot ? onlyMine : mine,
        atRoot ? everyones : mine,
        b -> all.gather(b, 2, INT, root),
        b -> all.iGather(b, 2, INT, root));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void gatherv() throws Exception {
    assertBothForms(
        blank(n * n),
        atRoot ? allUneven : blank(n * n),
        b -> all.gatherv(myUneven, me, INT, b, counts, displs, INT, root),
        b -> all.iGatherv(direct(myUneven), me, INT, b, counts, displs, INT, root));
    if (atRoot) {
      assertBothForms(
          onlyMyUneven,
          allUneven,
          b -> all.gatherv(b, counts, displs, INT, root),
          b -> all.iGatherv(b, counts, displs, INT, root));
    } else {
      assertBothForms(
          myUneven,
          myUneven,
          b -> all.gatherv(b, me, INT, root),
          b -> all.iGatherv(b, me, INT, root));
    }
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void scatter() throws Exception {
    IntBuffer sent = atRoot ? direct(everyones) : null;
    assertBothForms(
        blank(2),
        mine,
        b -> all.scatter(sent, 2, INT, b, 2, INT, root),
        b -> all.iScatter(sent, 2, INT, b, 2, INT, root));
    assertBothForms(
        atRoot ? everyones : blank(2),
        atRoot ? everyones : mine,
        b -> all.scatter(b, 2, INT, root),
        b -> all.iScatter(b, 2, INT, root));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void scatterv() throws Exception {
    assertBothForms(
        blank(me),
        myUneven,
        b -> all.scatterv(allUneven, counts, displs, INT, b, me, INT, root),
        b -> all.iScatterv(direct(allUneven), counts, displs, INT, b, me, INT, root));
    if (atRoot) {
      assertBothForms(
          allUneven,
          allUneven,
          b -> all.scatterv(b, counts, displs, INT, root),
          b -> all.iScatterv(b, counts, displs, INT, root));
    } else {
      assertBothForms(
          blank(me),
          myUneven,
          b -> all.scatterv(b, me, INT, root),
          b -> all.iScatterv(b, me, INT, root));
    }
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void allGather() throws Exception {
    assertBothForms(
        blank(2 * n),
        everyones,
        b -> all.allGather(mine, 2, INT, b, 2, INT),
        b -> all.iAllGather(direct(mine), 2, INT, b, 2, INT));
    assertBothForms(
        onlyMine, everyones, b -> all.allGather(b, 2, INT), b -> all.iAllGather(b, 2, INT));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void allGatherv() throws Exception {
    assertBothForms(
        blank(n * n),
        allUneven,
        b -> all.allGatherv(myUneven, me, INT, b, counts, displs, INT),
        b -> all.iAllGatherv(direct(myUneven), me, INT, b, counts, displs, INT));
    assertBothForms(
        onlyMyUneven,
        allUneven,
        b -> all.allGatherv(b, counts, displs, INT),
        b -> all.iAllGatherv(b, counts, displs, INT));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void allToAllTransposesEvenWithOneBufferForBoth() throws Exception {
    int[] row = fill(n, to -> me * n + to);
    int[] column = fill(n, from -> from * n + me);
    assertBothForms(
        blank(n),
        column,
        b -> all.allToAll(row, 1, INT, b, 1, INT),
        b -> all.iAllToAll(direct(row), 1, INT, b, 1, INT));
    assertBothForms(
        row,
        column,
        b -> all.allToAll(b, 1, INT, b, 1, INT),
        b -> all.iAllToAll(b, 1, INT, b, 1, INT));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void allToAllv() throws Exception {
    int[] sent = fill(n + 3, _ -> me);
    int[] sendCounts = fill(n + 3, _ -> me);
    assertBothForms(
        blank(n * n),
        allUneven,
        b -> all.allToAllv(sent, sendCounts, new int[n], INT, b, counts, displs, INT),
        b -> all.iAllToAllv(direct(sent), sendCounts, new int[n], INT, b, counts, displs, INT));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void allToAllwHasATypeForEachPeerAndCountsBytes() throws Exception {
    Datatype[] strides = new Datatype[n];
    Datatype[] plain = new Datatype[n];
    for (int to = 0; to < n; to++) {
      strides[to] = committed(Datatype.createVector(2, 1, to + 1, INT));
      plain[to] = INT;
    }
    IntBuffer sent = direct(fill(n + 2, i -> 100 * me + i));
    int[] ones = fill(n, _ -> 1);
    int[] twos = fill(n, _ -> 2);
    int[] from = fill(n, _ -> 4);
    int[] to = fill(n, r -> 8 * r);
    assertBothForms(
        blank(2 * n),
        fill(2 * n, i -> 100 * (i / 2) + 1 + i % 2 * (me + 1)),
        b -> all.allToAllw(sent, ones, from, strides, b, twos, to, plain),
        b -> all.iAllToAllw(sent, ones, from, strides, b, twos, to, plain));
  }

  @MpiTest(ranks = 3)
  void aResizedColumnGathersRowsIntoColumns() throws Exception {
    Datatype column = committed(Datatype.createResized(Datatype.createVector(2, 1, 3, INT), 0, 4));
    int[] matrix = new int[6];
    all.allGather(mine, 2, INT, matrix, 1, column);
    assertThat(matrix).containsExactly(0, 2, 4, 1, 3, 5);
  }

  @MpiTest(ranks = {3, 8})
  void manyCollectivesOnHeapArraysAreUnderWayAtOnceBesideAWildcardReceive() throws Exception {
    int[] stray = {-1};
    Request wildcard = all.iRecv(stray, 1, INT, ANY_SOURCE, ANY_TAG);
    int[][] arrays = new int[20][];
    Request[] requests = new Request[arrays.length];
    for (int i = 0; i < arrays.length; i++) {
      arrays[i] = ints(me);
      requests[arrays.length - 1 - i] = all.iBcast(arrays[i], 1, INT, i % n);
    }
    Request.waitAll(requests);
    assertThat(fill(arrays.length, i -> arrays[i][0])).isEqualTo(fill(arrays.length, i -> i % n));
    wildcard.cancel();
    assertThat(wildcard.waitStatus().isCancelled()).isTrue();
  }
}
