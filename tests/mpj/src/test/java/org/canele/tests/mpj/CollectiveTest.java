package org.canele.tests.mpj;

import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.INT;
import static mpi.MPI.OBJECT;
import static org.assertj.core.api.Assertions.assertThat;
import static org.canele.tests.mpj.Fixtures.assertFails;
import static org.canele.tests.mpj.Fixtures.fill;
import static org.canele.tests.mpj.Fixtures.ints;
import static org.canele.tests.mpj.Fixtures.next;
import static org.canele.tests.mpj.Fixtures.previous;
import static org.canele.tests.mpj.Fixtures.rank;
import static org.canele.tests.mpj.Fixtures.size;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.Op;
import mpi.Request;
import mpi.User_function;
import org.canele.kit.mpi.MpiTest;

/** Each test runs on ints and on objects. Arrays start with a -1 or two that must be left alone. */
class CollectiveTest {
  /** Runs one collective on ints and on objects, and asserts what it leaves in {@code room}. */
  private static void assertLeaves(int[] expected, int[] sent, int room, Call call) {
    int[] got = fill(room, _ -> -1);
    call.make(sent, got, INT);
    assertThat(got).isEqualTo(expected);

    Integer[] objects = boxed(fill(room, _ -> -1));
    call.make(boxed(sent), objects, OBJECT);
    assertThat(objects).isEqualTo(boxed(expected));
  }

  private interface Call {
    void make(Object sent, Object room, Datatype type);
  }

  private static Integer[] boxed(int[] values) {
    return Arrays.stream(values).boxed().toArray(Integer[]::new);
  }

  private static int[] after(int gap, IntStream values) {
    return IntStream.concat(Arrays.stream(fill(gap, _ -> -1)), values).toArray();
  }

  private static IntStream ranks() {
    return IntStream.range(0, size());
  }

  // JUnit also makes an instance, outside any job.
  private final int me = MPI.Initialized() ? rank() : 0;

  @MpiTest(ranks = {1, 2, 3, 8})
  void noRankLeavesABarrierBeforeAllHaveComeToIt() {
    Request arrival = COMM_WORLD.Irecv(null, 0, 0, INT, previous(), 0);
    COMM_WORLD.Ssend(null, 0, 0, INT, next(), 0);
    COMM_WORLD.Barrier();
    assertThat(arrival.Test().source).isEqualTo(previous());
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void aBroadcastGivesAllTheRootsItems() {
    int root = size() - 1;
    int[] numbers = {me, me, me};
    double[][] rows = {{me}, {me, 0.5}, null};
    COMM_WORLD.Bcast(numbers, 1, 1, INT, root);
    COMM_WORLD.Bcast(rows, 1, 2, OBJECT, root);

    assertThat(numbers).containsExactly(me, root, me);
    assertThat(rows).isEqualTo(new double[][] {{me}, {root, 0.5}, null});
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void gathersPlaceEachRanksItems() {
    int root = size() / 2;
    int[] mine = {-1, me, 100 + me};
    int[] all = after(2, ranks().flatMap(r -> IntStream.of(r, 100 + r)));
    assertLeaves(
        all,
        mine,
        all.length,
        (sent, room, type) -> COMM_WORLD.Allgather(sent, 1, 2, type, room, 2, 2, type));
    if (me == root) {
      assertLeaves(
          all,
          mine,
          all.length,
          (sent, room, type) -> COMM_WORLD.Gather(sent, 1, 2, type, room, 2, 2, type, root));
    } else {
      assertLeaves(
          ints(-1),
          mine,
          1,
          (sent, room, type) -> COMM_WORLD.Gather(sent, 1, 2, type, room, 99, -1, null, root));
    }
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void varyingGathersFollowTheirCountsAndDisplacements() {
    int[] counts = fill(size(), r -> r % 3);
    int[] displs = fill(size(), r -> 2 * (size() - 1 - r));
    int[] mine = {-1, me, me};
    int[] all =
        after(
            1,
            ranks()
                .map(r -> size() - 1 - r)
                .flatMap(r -> IntStream.of(r % 3 > 0 ? r : -1, r % 3 > 1 ? r : -1)));
    assertLeaves(
        all,
        mine,
        all.length,
        (sent, room, type) ->
            COMM_WORLD.Allgatherv(sent, 1, me % 3, type, room, 1, counts, displs, type));
    if (me == 0) {
      assertLeaves(
          all,
          mine,
          all.length,
          (sent, room, type) ->
              COMM_WORLD.Gatherv(sent, 1, 0, type, room, 1, counts, displs, type, 0));
    } else {
      assertLeaves(
          ints(),
          mine,
          0,
          (sent, _, type) ->
              COMM_WORLD.Gatherv(sent, 1, me % 3, type, null, 0, null, null, null, 0));
    }
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void scattersGiveEachRankItsBlock() {
    int root = size() - 1;
    int[] all = me == root ? after(1, IntStream.range(0, 2 * size())) : ints();
    assertLeaves(
        ints(-1, -1, 2 * me, 2 * me + 1),
        all,
        4,
        (sent, room, type) -> COMM_WORLD.Scatter(sent, 1, 2, type, room, 2, 2, type, root));
    int[] counts = me == root ? fill(size(), r -> r % 2) : null;
    int[] displs = me == root ? fill(size(), r -> size() - r) : null;
    assertLeaves(
        ints(-1, me % 2 == 0 ? -1 : size() - me),
        all,
        2,
        (sent, room, type) ->
            COMM_WORLD.Scatterv(sent, 1, counts, displs, type, room, 1, me % 2, type, root));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void allToAllTransposes() {
    int[] mine = after(1, ranks().map(to -> 10 * me + to));
    assertLeaves(
        after(2, ranks().map(from -> 10 * from + me)),
        mine,
        size() + 2,
        (sent, room, type) -> COMM_WORLD.Alltoall(sent, 1, 1, type, room, 2, 1, type));
    int[] counts = fill(size(), r -> (r + me + 1) % 2);
    int[] forwards = fill(size(), r -> r);
    int[] backwards = fill(size(), r -> size() - 1 - r);
    assertLeaves(
        after(2, Arrays.stream(backwards).map(from -> counts[from] > 0 ? 10 * from + me : -1)),
        mine,
        size() + 2,
        (sent, room, type) ->
            COMM_WORLD.Alltoallv(
                sent, 1, counts, forwards, type, room, 2, counts, backwards, type));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void columnsAreScatteredWithABoundedType() {
    assertLeaves(
        ints(me, size() + me),
        fill(2 * size(), i -> i),
        2,
        (sent, room, type) -> {
          Datatype[] parts = {Datatype.Vector(2, 1, size(), type), MPI.UB};
          COMM_WORLD.Scatter(
              sent, 0, 1, Datatype.Struct(ints(1, 1), ints(0, 1), parts), room, 0, 2, type, 0);
        });
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void oneArrayMayBeBothInputAndOutput() {
    int[] numbers = fill(size(), _ -> me);
    COMM_WORLD.Allgather(numbers, me, 1, INT, numbers, 0, 1, INT);
    COMM_WORLD.Allreduce(numbers, 0, numbers, 0, size(), INT, MPI.SUM);
    assertThat(numbers).isEqualTo(fill(size(), r -> r * size()));
  }

  /** Appends the right operand's digits to the left's, which does not commute. */
  private static final class Append extends User_function {
    @Override
    public void Call(Object in, int inAt, Object inOut, int inOutAt, int count, Datatype type) {
      for (int i = 0; i < count; i++) {
        Object right =
            type.baseType == OBJECT.baseType
                ? ((Integer[]) inOut)[inOutAt + i]
                : ((int[]) inOut)[inOutAt + i];
        Array.set(inOut, inOutAt + i, Integer.valueOf("" + Array.get(in, inAt + i) + right));
      }
    }
  }

  /** What {@link Append} makes of the digit {@code 1 + (rank + place) % 9} of the first ranks. */
  private static int digits(int ranks, int place) {
    return IntStream.range(0, ranks).map(r -> 1 + (r + place) % 9).reduce(0, (a, b) -> 10 * a + b);
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void aProgramsOperationKeepsTheOrderOfRanksInEveryReduction() {
    Op op = new Op(new Append(), false);
    int root = size() / 2;
    int[] mine = after(1, IntStream.range(0, 2 * size()).map(place -> 1 + (me + place) % 9));
    int[] whole = {-1, -1, digits(size(), 0), digits(size(), 1)};
    assertLeaves(
        whole, mine, 4, (sent, room, type) -> COMM_WORLD.Allreduce(sent, 1, room, 2, 2, type, op));
    assertLeaves(
        me == root ? whole : ints(),
        mine,
        me == root ? 4 : 0,
        (sent, room, type) -> COMM_WORLD.Reduce(sent, 1, room, 2, 2, type, op, root));
    assertLeaves(
        ints(-1, -1, digits(me + 1, 0), digits(me + 1, 1)),
        mine,
        4,
        (sent, room, type) -> COMM_WORLD.Scan(sent, 1, room, 2, 2, type, op));
    int[] counts = fill(size(), r -> r % 3);
    int first = Arrays.stream(counts, 0, me).sum();
    assertLeaves(
        after(2, IntStream.range(first, first + me % 3).map(place -> digits(size(), place))),
        mine,
        2 + me % 3,
        (sent, room, type) -> COMM_WORLD.Reduce_scatter(sent, 1, room, 2, counts, type, op));
  }

  @MpiTest(ranks = 2)
  void aWrongArgumentIsRefusedBeforeAnythingIsSent() {
    int[] two = new int[2];
    Object[] objects = new Object[2];
    assertFails("Comm.Bcast: ERR_ROOT: root is 2", () -> COMM_WORLD.Bcast(two, 0, 1, INT, 2));
    assertFails(
        "ERR_ROOT: root is -1",
        () -> COMM_WORLD.Gather(objects, 0, 1, OBJECT, objects, 0, 1, OBJECT, -1));
    assertFails(
        "Comm.Allgather: ERR_BUFFER: recvbuf",
        () -> COMM_WORLD.Allgather(two, 0, 1, INT, two, 1, 1, INT));
    assertFails(
        "recvtype is of MPI.OBJECT",
        () -> COMM_WORLD.Alltoall(two, 0, 1, INT, objects, 0, 1, OBJECT));
    assertFails(
        "recvcount has 1 entries",
        () -> COMM_WORLD.Allgatherv(two, 0, 1, INT, two, 0, ints(1), two, INT));
    assertFails("ERR_OP: op is null", () -> COMM_WORLD.Scan(two, 0, two, 0, 1, INT, null));
    COMM_WORLD.Barrier();
  }
}
