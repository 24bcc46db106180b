package org.canele.tests.mpi.openmpi;

import static mpi.MPI.BYTE;
import static mpi.MPI.COMM_WORLD;
import static mpi.MPI.DOUBLE;
import static mpi.MPI.INT;
import static mpi.MPI.LONG;
import static mpi.MPI.SUM;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.canele.tests.mpi.openmpi.Fixtures.assertBothForms;
import static org.canele.tests.mpi.openmpi.Fixtures.assertFails;
import static org.canele.tests.mpi.openmpi.Fixtures.blank;
import static org.canele.tests.mpi.openmpi.Fixtures.committed;
import static org.canele.tests.mpi.openmpi.Fixtures.direct;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;
import static org.canele.tests.mpi.openmpi.Fixtures.size;
import static org.canele.tests.mpi.openmpi.Fixtures.values;

import java.nio.ByteBuffer;
import java.nio.IntBuffer;
import java.util.List;
import mpi.Comm;
import mpi.Datatype;
import mpi.DoubleInt;
import mpi.FloatInt;
import mpi.Int2;
import mpi.Intracomm;
import mpi.LongInt;
import mpi.MPI;
import mpi.MPIException;
import mpi.Op;
import mpi.ShortInt;
import mpi.UserFunction;
import org.canele.kit.mpi.MpiTest;
import org.junit.jupiter.api.BeforeEach;

class ReductionTest {
  private final Intracomm all = COMM_WORLD;
  private int me;
  private int n;

  /** Joins decimal digits, which does not commute. An item is a number and 10 to its length. */
  private static final class Concatenation extends UserFunction {
    @Override
    public void call(Object inVec, Object inOutVec, int count, Datatype datatype) {
      int[] left = (int[]) inVec;
      int[] right = (int[]) inOutVec;
      for (int i = 0; i < 2 * count; i += 2) {
        right[i] += left[i] * right[i + 1];
        right[i + 1] *= left[i + 1];
      }
    }
  }

  private static final class LongerWins extends UserFunction {
    @Override
    public void call(ByteBuffer in, ByteBuffer inOut, int count, Datatype datatype) {
      for (int at = 0; at < 8 * count; at += 8) {
        if (Math.abs(in.getDouble(at)) > Math.abs(inOut.getDouble(at))) {
          inOut.putDouble(at, in.getDouble(at));
        }
      }
    }
  }

  @BeforeEach
  void setUp() throws MPIException {
    me = rank();
    n = size();
  }

  /** Returns the sums of what the first {@code ranks} ranks have at some places. */
  private static int[] sums(int ranks, int from, int length) {
    return fill(length, i -> ranks * (from + i) + ranks * (ranks - 1) / 2);
  }

  private int[] operands(int length) {
    return fill(length, i -> i + me);
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void reduce() throws Exception {
    int root = n / 2;
    int[] mine = operands(3);
    assertBothForms(
        blank(3),
        me == root ? sums(n, 0, 3) : blank(3),
        b -> all.reduce(mine, b, 3, INT, SUM, root),
        b -> all.iReduce(direct(mine), b, 3, INT, SUM, root));
    assertBothForms(
        mine,
        me == root ? sums(n, 0, 3) : mine,
        b -> all.reduce(b, 3, INT, SUM, root),
        b -> all.iReduce(b, 3, INT, SUM, root));
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void allReduce() throws Exception {
    for (int count : ints(0, 3, 50_001)) {
      int[] mine = operands(count);
      assertBothForms(
          blank(count),
          sums(n, 0, count),
          b -> all.allReduce(mine, b, count, INT, SUM),
          b -> all.iAllReduce(direct(mine), b, count, INT, SUM));
      assertBothForms(
          mine,
          sums(n, 0, count),
          b -> all.allReduce(b, count, INT, SUM),
          b -> all.iAllReduce(b, count, INT, SUM));
    }
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void reduceScatter() throws Exception {
    int[] counts = fill(n, r -> r + 1);
    int[] mine = operands(n * (n + 1) / 2);
    int[] share = sums(n, me * (me + 1) / 2, me + 1);
    assertBothForms(
        blank(me + 1),
        share,
        b -> all.reduceScatter(mine, b, counts, INT, SUM),
        b -> all.iReduceScatter(direct(mine), b, counts, INT, SUM));
    IntBuffer first = direct(mine);
    IntBuffer second = direct(mine);
    all.reduceScatter(first, counts, INT, SUM);
    all.iReduceScatter(second, counts, INT, SUM).waitFor();
    assertThat(values(first)).startsWith(share);
    assertThat(values(second)).startsWith(share);
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void reduceScatterBlock() throws Exception {
    int[] mine = operands(2 * n);
    int[] share = sums(n, 2 * me, 2);
    assertBothForms(
        blank(2),
        share,
        b -> all.reduceScatterBlock(mine, b, 2, INT, SUM),
        b -> all.iReduceScatterBlock(direct(mine), b, 2, INT, SUM));
    IntBuffer first = direct(mine);
    IntBuffer second = direct(mine);
    all.reduceScatterBlock(first, 2, INT, SUM);
    all.iReduceScatterBlock(second, 2, INT, SUM).waitFor();
    assertThat(values(first)).startsWith(share);
    assertThat(values(second)).startsWith(share);
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void scans() throws Exception {
    int[] mine = operands(2);
    assertBothForms(
        blank(2),
        sums(me + 1, 0, 2),
        b -> all.scan(mine, b, 2, INT, SUM),
        b -> all.iScan(direct(mine), b, 2, INT, SUM));
    assertBothForms(
        mine, sums(me + 1, 0, 2), b -> all.scan(b, 2, INT, SUM), b -> all.iScan(b, 2, INT, SUM));
    assertBothForms(
        blank(2),
        me == 0 ? blank(2) : sums(me, 0, 2),
        b -> all.exScan(mine, b, 2, INT, SUM),
        b -> all.iExScan(direct(mine), b, 2, INT, SUM));
    assertBothForms(
        mine,
        me == 0 ? mine : sums(me, 0, 2),
        b -> all.exScan(b, 2, INT, SUM),
        b -> all.iExScan(b, 2, INT, SUM));
  }

  @MpiTest(ranks = 3)
  void everyPredefinedOperationWorksOnEveryIntegerType() throws Exception {
    Op[] ops = {
      MPI.MAX, MPI.MIN, SUM, MPI.PROD, MPI.BAND, MPI.BOR, MPI.BXOR, MPI.LAND, MPI.LOR, MPI.LXOR
    };
    int[] results = {6, 2, 11, 36, 2, 7, 7, 1, 1, 1};
    int mine = ints(2, 6, 3)[me];
    for (int i = 0; i < ops.length; i++) {
      for (Datatype type : List.of(BYTE, MPI.SHORT, MPI.CHAR, INT, LONG)) {
        long[] word = {mine};
        all.allReduce(word, 1, type, ops[i]);
        assertThat(word).as("operation %s on %s", i, type.getName()).containsExactly(results[i]);
      }
    }
    boolean[] truths = {true, me == 1, false};
    all.allReduce(truths, 3, MPI.BOOLEAN, MPI.LXOR);
    assertThat(truths).containsExactly(true, true, false);
    double[] complex = {me, 1};
    all.allReduce(complex, 1, MPI.DOUBLE_COMPLEX, MPI.PROD);
    assertThat(complex).containsExactly(-3, 1);
    float[] reals = {me + 0.5f};
    all.allReduce(reals, 1, MPI.FLOAT, SUM);
    assertThat(reals).containsExactly(4.5f);
  }

  @MpiTest(ranks = {3, 8})
  void minLocAndMaxLocGiveTheLowestIndexOnEveryPairType() throws Exception {
    int value = Math.min(me, 1);
    byte[] bytes = new byte[32];
    for (Op op : List.of(MPI.MINLOC, MPI.MAXLOC)) {
      int best = op == MPI.MINLOC ? 0 : 1;
      Int2.Data int2 = MPI.int2.getData(bytes, 1);
      int2.putValue(value);
      int2.putIndex(me);
      all.allReduce(bytes, 2, MPI.INT2, op);
      assertThat(ints(int2.getValue(), int2.getIndex())).containsOnly(best);
      ShortInt.Data shortInt = MPI.shortInt.getData(bytes, 1);
      shortInt.putValue((short) value);
      shortInt.putIndex(me);
      all.allReduce(bytes, 2, MPI.SHORT_INT, op);
      assertThat(ints(shortInt.getValue(), shortInt.getIndex())).containsOnly(best);
      LongInt.Data longInt = MPI.longInt.getData(bytes, 1);
      longInt.putValue(value);
      longInt.putIndex(me);
      all.allReduce(bytes, 2, MPI.LONG_INT, op);
      assertThat(ints((int) longInt.getValue(), longInt.getIndex())).containsOnly(best);
      FloatInt.Data floatInt = MPI.floatInt.getData(bytes, 1);
      floatInt.putValue(value);
      floatInt.putIndex(me);
      all.allReduce(bytes, 2, MPI.FLOAT_INT, op);
      assertThat(ints((int) floatInt.getValue(), floatInt.getIndex())).containsOnly(best);
      DoubleInt.Data doubleInt = MPI.doubleInt.getData(bytes, 1);
      doubleInt.putValue(value);
      doubleInt.putIndex(me);
      all.allReduce(bytes, 2, MPI.DOUBLE_INT, op);
      assertThat(ints((int) doubleInt.getValue(), doubleInt.getIndex())).containsOnly(best);
    }
  }

  @MpiTest(ranks = {1, 2, 3, 8})
  void anOperationThatDoesNotCommuteKeepsTheOrderOfRanks() throws Exception {
    Op op = new Op(new Concatenation(), false);
    Datatype pair = committed(Datatype.createContiguous(2, INT));
    IntBuffer digits = direct(me + 1, 10, 1, 10);
    all.allReduce(digits, 2, pair, op);
    assertThat("" + digits.get(0)).isEqualTo("12345678".substring(0, n));
    assertThat("" + digits.get(2)).isEqualTo("1".repeat(n));
    assertThat(op.isCommutative() || op.isNull()).isFalse();
    op.free();
    assertThat(op.isNull()).isTrue();
    assertFails(MPI.ERR_OP, "op has been freed", () -> all.allReduce(digits, 2, pair, op));
  }

  @MpiTest(ranks = 3)
  void aFunctionOnBuffersAlsoServesArrays() throws Exception {
    double[] values = {-me, 1 - me / 2.0};
    all.allReduce(values, 2, DOUBLE, new Op(new LongerWins(), true));
    assertThat(values).containsExactly(-2, 1);
  }

  @MpiTest(ranks = 1)
  void reduceLocalTakesItsFirstBufferAsTheLeftOperand() throws Exception {
    int[] right = {2, 10};
    Comm.reduceLocal(
        ints(1, 10),
        right,
        1,
        committed(Datatype.createContiguous(2, INT)),
        new Op(new Concatenation(), false));
    assertThat(right).containsExactly(12, 100);
    assertThatThrownBy(() -> ((UserFunction) new LongerWins()).call(right, right, 1, INT))
        .isInstanceOf(UnsupportedOperationException.class);
    assertThatThrownBy(
            () -> new Concatenation().call(ByteBuffer.allocate(0), ByteBuffer.allocate(0), 0, INT))
        .isInstanceOf(UnsupportedOperationException.class);
  }

  @MpiTest(ranks = 3)
  void holesInATypeAreLeftAlone() throws Exception {
    int[] values = {1, me, 2};
    all.allReduce(values, 1, committed(Datatype.createVector(2, 1, 2, INT)), SUM);
    assertThat(values).containsExactly(3, me, 6);
  }
}
