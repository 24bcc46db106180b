package org.canele.tests.mpi.openmpi;

import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INFO_NULL;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.UNDEFINED;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpi.openmpi.Fixtures.assertBothForms;
import static org.canele.tests.mpi.openmpi.Fixtures.assertFails;
import static org.canele.tests.mpi.openmpi.Fixtures.blank;
import static org.canele.tests.mpi.openmpi.Fixtures.direct;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.next;
import static org.canele.tests.mpi.openmpi.Fixtures.previous;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;
import static org.canele.tests.mpi.openmpi.Fixtures.returning;
import static org.canele.tests.mpi.openmpi.Fixtures.size;
import static org.canele.tests.mpi.openmpi.Fixtures.worldRanks;

import java.util.List;
import mpi.CartComm;
import mpi.CartParms;
import mpi.DistGraphNeighbors;
import mpi.GraphComm;
import mpi.GraphParms;
import mpi.MPI;
import mpi.MPIException;
import mpi.ShiftParms;
import org.canele.kit.mpi.MpiTest;
import org.junit.jupiter.api.BeforeEach;

class TopologyTest {
  private int me;

  @BeforeEach
  void setUp() throws MPIException {
    me = rank();
  }

  @MpiTest(ranks = 8)
  void aGridHasCoordinatesAndParts() throws Exception {
    CartComm grid = COMM_WORLD.createCart(ints(2, 3), new boolean[] {false, true}, true);
    assertThat(grid.isNull()).isEqualTo(me >= 6);
    if (grid.isNull()) {
      return;
    }
    for (CartComm each :
        List.of(grid, grid.dup(), grid.clone(), grid.iDup(), grid.dupWithInfo(INFO_NULL))) {
      CartParms shape = each.getTopo();
      assertThat(
              ints(
                  each.getTopology(),
                  shape.getDimCount(),
                  shape.getDim(1),
                  shape.getCoord(0),
                  shape.getCoord(1)))
          .containsExactly(MPI.CART, 2, 3, me / 3, me % 3);
      assertThat(shape.getPeriod(1) && !shape.getPeriod(0)).isTrue();
    }
    assertThat(grid.getCoords(4)).containsExactly(1, 1);
    assertThat(grid.getRank(ints(1, -1))).isEqualTo(5);
    ShiftParms down = grid.shift(0, 1);
    assertThat(ints(down.getRankSource(), down.getRankDest()))
        .isEqualTo(me < 3 ? ints(PROC_NULL, me + 3) : ints(me - 3, PROC_NULL));
    assertThat(grid.shift(1, -4).getRankDest()).isEqualTo(me / 3 * 3 + (me + 2) % 3);
    assertThat(worldRanks(grid.sub(new boolean[] {true, false}).getGroup()))
        .containsExactly(me % 3, me % 3 + 3);
    assertThat(grid.map(ints(2, 2), new boolean[2])).isEqualTo(me < 4 ? me : UNDEFINED);
  }

  @MpiTest(ranks = 1)
  void dimensionsAreAsAlikeAsTheyCanBe() throws Exception {
    int[] free = new int[3];
    int[] fixed = {0, 3, 0};
    CartComm.createDims(72, free);
    CartComm.createDims(42, fixed);
    assertThat(List.of(free, fixed)).containsExactly(ints(6, 4, 3), ints(7, 3, 2));
    assertFails(MPI.ERR_DIMS, "no grid of 7 nodes", () -> CartComm.createDims(7, ints(0, 3)));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void neighboursOnARingAreBelowAndThenAbove() throws Exception {
    CartComm ring = COMM_WORLD.createCart(ints(size()), new boolean[] {true}, false);
    int[] sent = {10 * me, 10 * me + 1};
    int[] ones = {1, 1};
    int[] straight = {0, 1};
    int[] crossed = {1, 0};
    int below = 10 * previous();
    int above = 10 * next();
    assertBothForms(
        blank(2),
        ints(below, above),
        b -> ring.neighborAllGather(sent, 1, INT, b, 1, INT),
        b -> ring.iNeighborAllGather(direct(sent), 1, INT, b, 1, INT));
    assertBothForms(
        blank(2),
        ints(above, below),
        b -> ring.neighborAllGatherv(sent, 1, INT, b, ones, crossed, INT),
        b -> ring.iNeighborAllGatherv(direct(sent), 1, INT, b, ones, crossed, INT));
    assertBothForms(
        blank(2),
        ints(below + 1, above),
        b -> ring.neighborAllToAll(sent, 1, INT, b, 1, INT),
        b -> ring.iNeighborAllToAll(direct(sent), 1, INT, b, 1, INT));
    assertBothForms(
        blank(2),
        ints(below, above + 1),
        b -> ring.neighborAllToAllv(sent, ones, crossed, INT, b, ones, straight, INT),
        b -> ring.iNeighborAllToAllv(direct(sent), ones, crossed, INT, b, ones, straight, INT));
  }

  @MpiTest(ranks = 3)
  void theEdgesOfALineLeaveTheirBlocksAlone() throws Exception {
    int[] got = blank(2);
    COMM_WORLD
        .createCart(ints(3), new boolean[1], false)
        .neighborAllGather(ints(me), 1, INT, got, 1, INT);
    assertThat(got).containsExactly(me - 1, me == 2 ? -1 : me + 1);
  }

  @MpiTest(ranks = 3)
  void everyRankKnowsAWholeGraph() throws Exception {
    GraphComm star = COMM_WORLD.createGraph(ints(2, 3, 4), ints(2, 1, 0, 0), false);
    for (GraphComm each :
        List.of(star, star.dup(), star.clone(), star.iDup(), star.dupWithInfo(INFO_NULL))) {
      GraphParms shape = each.getDims();
      assertThat(
              ints(
                  each.getTopology(),
                  shape.getIndexCount(),
                  shape.getIndex(1),
                  shape.getEdgeCount(),
                  shape.getEdge(0)))
          .containsExactly(MPI.GRAPH, 3, 3, 4, 2);
    }
    assertThat(star.getNeighbors(0)).containsExactly(2, 1);
    assertThat(star.map(ints(1, 2), ints(1, 0))).isEqualTo(me < 2 ? me : UNDEFINED);
    int[] got = blank(2);
    star.neighborAllGather(ints(me), 1, INT, got, 1, INT);
    assertThat(got).isEqualTo(me == 0 ? ints(2, 1) : ints(0, -1));
    assertFails(MPI.ERR_TOPOLOGY, "createDistGraph", returning(star)::getDistGraphNeighbors);
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void aDistributedRingIsTheSameWhoeverDescribesIt() throws Exception {
    int n = size();
    int described = me == 0 ? n : 0;
    int[] sources = fill(described, i -> i);
    int[] degrees = fill(described, _ -> 1);
    int[] targets = fill(described, i -> (i + 1) % n);
    assertIsRing(
        COMM_WORLD.createDistGraph(
            sources, degrees, targets, fill(described, i -> i + 5), INFO_NULL, false),
        true);
    assertIsRing(COMM_WORLD.createDistGraph(sources, degrees, targets, INFO_NULL, false), false);
    assertIsRing(
        COMM_WORLD.createDistGraphAdjacent(
            ints(previous()), ints(previous() + 5), ints(next()), ints(me + 5), INFO_NULL, false),
        true);
    assertIsRing(
        COMM_WORLD.createDistGraphAdjacent(ints(previous()), ints(next()), INFO_NULL, false),
        false);
  }

  private void assertIsRing(GraphComm ring, boolean weighted) throws MPIException {
    DistGraphNeighbors edges = ring.getDistGraphNeighbors();
    assertThat(
            ints(
                ring.getTopology(),
                edges.getInDegree(),
                edges.getOutDegree(),
                edges.getSource(0),
                edges.getDestination(0)))
        .containsExactly(MPI.DIST_GRAPH, 1, 1, previous(), next());
    assertThat(edges.isWeighted()).isEqualTo(weighted);
    assertThat(ints(edges.getSourceWeight(0), edges.getDestinationWeight(0)))
        .isEqualTo(weighted ? ints(previous() + 5, me + 5) : ints(1, 1));
    int[] got = blank(1);
    ring.neighborAllToAll(ints(me), 1, INT, got, 1, INT);
    assertThat(got).containsExactly(previous());
  }
}
