package org.canele.tests.mpi.openmpi;

import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INFO_NULL;
import static mpi.MPI.INT;
import static mpi.MPI.PROC_NULL;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.canele.tests.mpi.openmpi.Fixtures.assertFails;
import static org.canele.tests.mpi.openmpi.Fixtures.blank;
import static org.canele.tests.mpi.openmpi.Fixtures.committed;
import static org.canele.tests.mpi.openmpi.Fixtures.direct;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.groupOf;
import static org.canele.tests.mpi.openmpi.Fixtures.info;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.next;
import static org.canele.tests.mpi.openmpi.Fixtures.previous;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;
import static org.canele.tests.mpi.openmpi.Fixtures.size;
import static org.canele.tests.mpi.openmpi.Fixtures.values;
import static org.canele.tests.mpi.openmpi.Fixtures.worldRanks;

import java.nio.IntBuffer;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;
import mpi.Datatype;
import mpi.MPI;
import mpi.MPIException;
import mpi.Win;
import org.canele.kit.Eventually;
import org.canele.kit.mpi.MpiTest;
import org.junit.jupiter.api.BeforeEach;

class WinTest {
  private int me;
  private int n;
  private IntBuffer memory;
  private Win win;

  @BeforeEach
  void setUp() throws MPIException {
    me = rank();
    n = size();
    memory = direct(blank(16));
    win = new Win(memory, 16, 1, INFO_NULL, COMM_WORLD);
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void fencesSeparatePutsFromGets() throws Exception {
    win.fence(MPI.MODE_NOPRECEDE);
    for (int target = 0; target < n; target++) {
      win.put(direct(10 * me + target), 1, INT, target, me, 1, INT);
    }
    win.put(direct(0), 1, INT, PROC_NULL, 99, 1, INT);
    win.fence(0);
    assertThat(values(memory)).isEqualTo(fill(16, i -> i < n ? 10 * i + me : -1));
    IntBuffer got = direct(0, 0);
    win.get(got, 2, INT, next(), n - 1, 2, INT);
    win.fence(MPI.MODE_NOSUCCEED);
    assertThat(values(got)).containsExactly(10 * (n - 1) + next(), -1);
    win.free();
  }

  @MpiTest
  void bothEndsOfAnOperationHaveTheirOwnLayout() throws Exception {
    Datatype strided = committed(Datatype.createVector(3, 1, 2, INT));
    Datatype jumbled = committed(Datatype.createIndexed(ints(1, 2), ints(3, -2), INT));
    win.fence(0);
    win.put(direct(1, 0, 2, 0, 3), 1, strided, next(), 2, 1, jumbled);
    win.put(direct(4, 5), 2, INT, next(), 7, 1, strided);
    win.accumulate(direct(7, 8, 9), 3, INT, next(), 11, 1, strided, SUM);
    win.fence(0);
    assertThat(values(memory))
        .containsExactly(2, 3, -1, -1, -1, 1, -1, 4, -1, 5, -1, 6, -1, 7, -1, 8);
    IntBuffer got = direct(blank(5));
    win.get(got, 1, strided, next(), 2, 1, jumbled);
    win.free();
    assertThat(values(got)).containsExactly(1, -1, 2, -1, 3);
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void nothingReachesATargetBeforeItPosts() throws Exception {
    for (int round = 0; round < 4; round++) {
      Thread.sleep(me == 0 ? 10 : 0);
      memory.put(0, -5);
      win.post(groupOf(previous()), 0);

      win.start(groupOf(next()), 0);
      win.put(direct(round + me), 1, INT, next(), 0, 1, INT);
      win.complete();
      if (round % 2 == 0) {
        win.waitFor();
      } else {
        Eventually.holds(() -> assertThat(win.test()).isTrue());
      }
      assertThat(memory.get(0)).isEqualTo(round + previous());
    }
    win.free();
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void anExclusiveLockMakesAReadAndAWriteOneStep() throws Exception {
    Win allocated = new Win(8, 4, INFO_NULL, COMM_WORLD, null, Win.FLAVOR_SHARED);
    IntBuffer value = direct(0, 0);
    for (Win each : List.of(win, allocated)) {
      for (int round = 0; round < 10; round++) {
        each.lock(MPI.LOCK_EXCLUSIVE, 0, 0);
        each.get(value, 1, INT, 0, 0, 1, INT);
        each.flushLocal(0);
        each.put(value.put(0, value.get(0) + 1), 1, INT, 0, 0, 1, INT);
        each.flush(0);
        each.put(value, 1, INT, 0, 1, 1, INT);
        each.unlock(0);
        each.lock(MPI.LOCK_SHARED, 0, 0);
        each.get(value, 2, INT, 0, 0, 2, INT);
        each.unlock(0);
        assertThat(value.get(0)).as("what a reader sees").isEqualTo(value.get(1));
      }
      COMM_WORLD.barrier();
      // Shared locks are held by all at once.
      each.lockAll(0);
      COMM_WORLD.barrier();
      each.rGet(value, 1, INT, 0, 0, 1, INT).waitFor();
      each.unlockAll();
      assertThat(value.get(0)).isEqualTo(10 * n + (each == win ? -1 : 0));
      each.free();
    }
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void atomicsGiveEachRankItsOwnTicketAndOneWinner() throws Exception {
    IntBuffer ticket = direct(0);
    IntBuffer old = direct(0);
    win.lockAll(MPI.MODE_NOCHECK);
    win.fetchAndOp(direct(1), ticket, INT, 0, 0, SUM);
    win.compareAndSwap(direct(me), direct(-1), old, INT, 0, 1);
    win.rAccumulate(direct(me, -me), 2, INT, 0, 2, 2, INT, MPI.MAX).waitFor();
    win.flushAll();
    int[] tickets = new int[n];
    int[] olds = new int[n];
    COMM_WORLD.allGather(ticket, 1, INT, tickets, 1, INT);
    COMM_WORLD.allGather(old, 1, INT, olds, 1, INT);
    IntBuffer all = direct(blank(4));
    win.getAccumulate(null, 0, MPI.DATATYPE_NULL, all, 4, INT, 0, 0, 4, INT, MPI.NO_OP);
    win.flushLocalAll();
    assertThat(tickets).containsExactlyInAnyOrder(fill(n, i -> i - 1));
    assertThat(olds).isEqualTo(fill(n, r -> r == all.get(1) ? -1 : all.get(1)));
    assertThat(ints(all.get(0), all.get(2), all.get(3))).containsExactly(n - 1, n - 1, 0);
    win.rGetAccumulate(old.put(0, 6), 1, INT, old, 1, INT, next(), 4, 1, INT, MPI.REPLACE)
        .waitFor();
    assertThat(old.get(0)).isEqualTo(-1);
    win.unlockAll();
    win.free();
    assertThat(memory.get(4)).isEqualTo(6);
  }

  @MpiTest
  void aRankSeesAPutByPollingItsOwnMemory() throws Exception {
    win.lockAll(0);
    win.rPut(direct(3), 1, INT, next(), 0, 1, INT).waitFor();
    while (memory.get(0) != 3) {
      win.sync();
    }
    win.unlockAll();
    win.free();
  }

  @MpiTest
  void largeOperationsWorkOnAWindowOfAnArrayInASubgroup() throws Exception {
    win.free();
    double[] array = new double[100_000];
    double[] operands = new Random(1).doubles(array.length).toArray();
    Win reversed = new Win(array, array.length, 10, INFO_NULL, COMM_WORLD.split(0, -me));
    reversed.fence(0);
    reversed.accumulate(operands, array.length - 10, DOUBLE, 0, 1, array.length - 10, DOUBLE, SUM);
    assertThat(worldRanks(reversed.getGroup())).containsExactly(1, 0);
    reversed.free();
    assertThat(array)
        .isEqualTo(
            IntStream.range(0, array.length)
                .mapToDouble(i -> i < 10 || me == 0 ? 0 : 2 * operands[i - 10])
                .toArray());
  }

  @MpiTest
  void aDynamicWindowHoldsWhatIsAttached() throws Exception {
    win.free();
    Win dynamic = new Win(INFO_NULL, COMM_WORLD);
    dynamic.setErrhandler(MPI.ERRORS_RETURN);
    IntBuffer second = direct(0);
    dynamic.attach(memory, 3);
    dynamic.attach(second, 1);
    assertThat(dynamic.getDisplacement(second)).isEqualTo(16);
    dynamic.fence(0);
    dynamic.put(direct(5), 1, INT, next(), 8, 1, INT);
    dynamic.put(direct(6), 1, INT, next(), 16, 1, INT);
    dynamic.fence(0);
    assertThat(ints(memory.get(2), second.get(0))).containsExactly(5, 6);
    dynamic.detach(second);
    dynamic.fence(0);
    dynamic.put(direct(7), 1, INT, next(), 16, 1, INT);
    assertThatThrownBy(() -> dynamic.fence(0))
        .isInstanceOf(MPIException.class)
        .hasMessageContaining("no attached buffer holds 4 bytes at displacement 16");
    assertThat(second.get(0)).isEqualTo(6);
    assertFails(MPI.ERR_BASE, "not attached", () -> dynamic.detach(second));
    dynamic.free();
  }

  @MpiTest(ranks = 1)
  void attributesCountBytes() throws Exception {
    Win other = new Win(4, 2, info("a", "1"), COMM_WORLD, memory, Win.FLAVOR_PRIVATE);
    int key = Win.createKeyval();
    other.setAttr(key, "value");
    other.setName("name");
    other.setInfo(info("b", "2"));
    assertThat(
            List.of(
                other.getAttr(MPI.WIN_SIZE),
                other.getAttr(MPI.WIN_DISP_UNIT),
                other.getAttr(MPI.WIN_BASE),
                other.getAttr(key),
                other.getName(),
                other.getInfo().size(),
                other.getErrhandler()))
        .containsExactly(16, 8, 0, "value", "name", 2, MPI.ERRORS_ARE_FATAL);
    other.deleteAttr(key);
    assertThat(other.getAttr(key)).isNull();
    Win.freeKeyval(key);
    assertFails(MPI.ERR_KEYVAL, "Win.freeKeyval", () -> Win.freeKeyval(key));
    other.fence(0);
    other.put(direct(9), 1, INT, 0, 1, 1, INT);
    other.free();
    assertThat(memory.get(2)).isEqualTo(9);
    win.free();
  }

  @MpiTest
  void wrongCallsAreRefusedAtTheOrigin() throws Exception {
    IntBuffer two = direct(1, 2);
    win.setErrhandler(MPI.ERRORS_RETURN);
    assertFails(
        MPI.ERR_SIZE, "size is 3, but base has 2", () -> new Win(two, 3, 1, INFO_NULL, COMM_WORLD));
    assertFails(MPI.ERR_DISP, "dispUnit is 0", () -> new Win(two, 2, 0, INFO_NULL, COMM_WORLD));
    assertFails(
        MPI.ERR_RMA_SYNC,
        "Win.put: ERR_RMA_SYNC: no epoch",
        () -> win.put(two, 1, INT, 0, 0, 1, INT));
    assertFails(MPI.ERR_RMA_SYNC, "does not hold", () -> win.unlock(0));
    assertFails(MPI.ERR_RMA_SYNC, "post has not been called", win::waitFor);
    win.post(groupOf(me), 0);
    assertThat(win.test()).isFalse();
    win.start(groupOf(me), 0);
    assertFails(
        MPI.ERR_RMA_SYNC,
        "no epoch is open on rank " + next(),
        () -> win.get(two, 1, INT, next(), 0, 1, INT));
    win.complete();
    win.waitFor();
    assertFails(MPI.ERR_LOCKTYPE, "lockType is 0", () -> win.lock(0, 0, 0));
    assertFails(MPI.ERR_ASSERT, "assertion is 64", () -> win.fence(64));
    win.lockAll(0);
    assertFails(MPI.ERR_RMA_SYNC, "holds that lock already", () -> win.lock(MPI.LOCK_SHARED, 0, 0));
    assertFails(MPI.ERR_RMA_SYNC, "still holds a lock", win::free);
    assertFails(MPI.ERR_RANK, "targetRank is 2", () -> win.get(two, 1, INT, 2, 0, 1, INT));
    assertFails(MPI.ERR_DISP, "targetDisp is -1", () -> win.get(two, 1, INT, 0, -1, 1, INT));
    assertFails(
        MPI.ERR_TRUNCATE, "origincount makes 8 bytes", () -> win.put(two, 2, INT, 0, 0, 1, INT));
    assertFails(
        MPI.ERR_TYPE,
        "same predefined type",
        () -> win.accumulate(two, 1, MPI.FLOAT, 0, 0, 1, INT, SUM));
    assertFails(
        MPI.ERR_TYPE, "one integer", () -> win.compareAndSwap(two, two, two, MPI.FLOAT, 0, 0));
    assertThatThrownBy(() -> win.put(two, 2, INT, 0, 15, 2, INT))
        .hasMessageContaining("ERR_RMA_RANGE: rank 0 has 64 bytes");
    win.unlockAll();
    win.free();
    assertFails(MPI.ERR_WIN, "has been freed", win::sync);
    assertThat(values(memory)).containsOnly(-1);
  }
}
