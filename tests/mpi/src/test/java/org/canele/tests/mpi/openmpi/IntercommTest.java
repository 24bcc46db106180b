package org.canele.tests.mpi.openmpi;

import static mpi.MPI.ANY_SOURCE;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INFO_NULL;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpi.openmpi.Fixtures.assertBothForms;
import static org.canele.tests.mpi.openmpi.Fixtures.assertFails;
import static org.canele.tests.mpi.openmpi.Fixtures.blank;
import static org.canele.tests.mpi.openmpi.Fixtures.direct;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;
import static org.canele.tests.mpi.openmpi.Fixtures.returning;
import static org.canele.tests.mpi.openmpi.Fixtures.size;
import static org.canele.tests.mpi.openmpi.Fixtures.worldRanks;

import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import mpi.Intercomm;
import mpi.Intracomm;
import mpi.MPI;
import mpi.MPIException;
import org.canele.kit.mpi.MpiTest;
import org.junit.jupiter.api.BeforeEach;

/** The even ranks are one group, and the odd ranks the other. */
class IntercommTest {
  private boolean even;
  private Intracomm half;
  private Intercomm inter;
  private int[] others;

  /** The first odd rank is the root. */
  private int root;

  @BeforeEach
  void setUp() throws MPIException {
    even = rank() % 2 == 0;
    half = COMM_WORLD.split(rank() % 2, 0);
    inter = COMM_WORLD.createIntercomm(half, 0, even ? 1 : 0, 5);
    others = IntStream.range(0, size()).filter(r -> (r % 2 == 0) != even).toArray();
    root = even ? 0 : rank() == 1 ? MPI.ROOT : PROC_NULL;
  }

  @MpiTest(ranks = {2, 3, 8})
  void messagesGoToTheOtherGroup() throws Exception {
    assertThat(inter.isInter()).isTrue();
    assertThat(ints(inter.getRank(), inter.getSize(), inter.getRemoteSize()))
        .containsExactly(rank() / 2, half.getSize(), others.length);
    assertThat(worldRanks(inter.getRemoteGroup())).isEqualTo(others);
    for (Intercomm each :
        List.of(inter, inter.dup(), inter.clone(), inter.iDup(), inter.dupWithInfo(INFO_NULL))) {
      each.send(ints(rank()), 1, INT, 0, 0);
      for (int i = 0; each.getRank() == 0 && i < others.length; i++) {
        int[] got = new int[1];
        int source = each.recv(got, 1, INT, ANY_SOURCE, 0).getSource();
        assertThat(got).containsExactly(others[source]);
      }
      each.disconnect();
      assertThat(each.isNull()).isTrue();
    }
  }

  @MpiTest(ranks = {2, 3, 8})
  void mergingPutsTheHighGroupLast() throws Exception {
    Intracomm merged = inter.merge(even);
    int[] order = new int[size()];
    merged.allGather(ints(rank()), 1, INT, order, 1, INT);
    int odd = size() / 2;
    assertThat(order).isEqualTo(fill(size(), i -> i < odd ? 2 * i + 1 : 2 * (i - odd)));
  }

  @MpiTest(ranks = {2, 3, 8})
  void rootedCollectivesJoinOneRankToTheOtherGroup() throws Exception {
    int[] me = {rank()};
    int n = others.length;
    boolean atRoot = root == MPI.ROOT;
    int[] ones = fill(n, _ -> 1);
    int[] places = fill(n, i -> i);
    assertBothForms(
        me,
        even ? ints(1) : me,
        b -> inter.bcast(b, 1, INT, root),
        b -> inter.iBcast(b, 1, INT, root));
    assertBothForms(
        blank(n),
        atRoot ? others : blank(n),
        b -> inter.gather(me, 1, INT, b, 1, INT, root),
        b -> inter.iGatherv(direct(me), 1, INT, b, ones, places, INT, root));
    assertBothForms(
        blank(1),
        even ? me : blank(1),
        b -> inter.scatter(others, 1, INT, b, 1, INT, root),
        b -> inter.iScatterv(direct(others), ones, places, INT, b, 1, INT, root));
    assertBothForms(
        blank(1),
        atRoot ? ints(IntStream.of(others).sum()) : blank(1),
        b -> inter.reduce(me, b, 1, INT, SUM, root),
        b -> inter.iReduce(direct(me), b, 1, INT, SUM, root));
  }

  @MpiTest(ranks = {2, 3, 8})
  void eachGroupGetsTheResultOfTheOther() throws Exception {
    int n = others.length;
    int own = inter.getSize();
    int[] me = new int[n * own];
    Arrays.fill(me, rank());
    int[] ones = fill(n, _ -> 1);
    int[] places = fill(n, i -> i);
    int sum = IntStream.of(others).sum();
    assertBothForms(
        blank(n),
        others,
        b -> inter.allGather(me, 1, INT, b, 1, INT),
        b -> inter.iAllGatherv(direct(me), 1, INT, b, ones, places, INT));
    assertBothForms(
        blank(n),
        others,
        b -> inter.allToAll(me, 1, INT, b, 1, INT),
        b -> inter.iAllToAllv(direct(me), ones, places, INT, b, ones, places, INT));
    assertBothForms(
        blank(1),
        ints(sum),
        b -> inter.allReduce(me, b, 1, INT, SUM),
        b -> inter.iAllReduce(direct(me), b, 1, INT, SUM));
    assertBothForms(
        blank(n),
        fill(n, _ -> sum),
        b -> inter.reduceScatterBlock(me, b, n, INT, SUM),
        b -> inter.iReduceScatter(direct(me), b, fill(own, _ -> n), INT, SUM));
    assertFails(
        MPI.ERR_ARG, "none works in place", () -> returning(inter).allReduce(me, 1, INT, SUM));
  }

  @MpiTest(ranks = {2, 3, 8})
  void groupsMeetAtAPublishedPort() throws Exception {
    String port = rank() == 0 ? Intracomm.openPort() : null;
    if (port != null) {
      Intracomm.publishName("meeting", port);
      assertFails(
          MPI.ERR_SERVICE, "published already", () -> Intracomm.publishName("meeting", port));
    }
    inter.barrier();
    Intercomm met =
        even ? half.accept(port, 0) : half.connect(Intracomm.lookupName("meeting") + "\n", 0);
    int[] got = new int[others.length];
    met.allGather(ints(rank()), 1, INT, got, 1, INT);
    assertThat(got).isEqualTo(others);
    if (port != null) {
      Intracomm.unpublishName("meeting", port);
      Intracomm.closePort(port);
    }
    met.disconnect();
    assertFails(MPI.ERR_NAME, "'meeting' is not published", () -> Intracomm.lookupName("meeting"));
  }

  @MpiTest(ranks = 3)
  void aPortThatIsNotOpenFailsTheWholeGroup() throws Exception {
    String closed = Intracomm.openPort();
    Intracomm.closePort(closed);
    returning(half);
    for (String port : List.of(closed, "nonsense", "canele:99:x")) {
      assertFails(MPI.ERR_PORT, "is not open", () -> half.connect(port, 0));
      assertFails(MPI.ERR_PORT, "is not open", () -> half.accept(port, 0));
    }
  }

  @MpiTest
  void spawningIsNotSupported() throws Exception {
    assertThat(Intercomm.getParent().isNull()).isTrue();
    assertFails(
        MPI.ERR_UNSUPPORTED_OPERATION,
        "cannot be spawned",
        () -> COMM_WORLD.spawn("java", null, 1, INFO_NULL, 0, null));
    assertFails(
        MPI.ERR_UNSUPPORTED_OPERATION,
        "cannot be spawned",
        () -> COMM_WORLD.spawnMultiple(new String[] {"java"}, null, ints(1), null, 0, null));
  }
}
