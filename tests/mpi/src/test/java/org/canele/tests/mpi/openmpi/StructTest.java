package org.canele.tests.mpi.openmpi;

import static mpi.MPI.COMM_SELF;
import static mpi.MPI.COMM_WORLD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.canele.tests.mpi.openmpi.Fixtures.fill;
import static org.canele.tests.mpi.openmpi.Fixtures.ints;
import static org.canele.tests.mpi.openmpi.Fixtures.next;
import static org.canele.tests.mpi.openmpi.Fixtures.previous;
import static org.canele.tests.mpi.openmpi.Fixtures.rank;

import java.nio.ByteBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.util.List;
import mpi.DoubleComplex;
import mpi.FloatComplex;
import mpi.Int2;
import mpi.MPI;
import mpi.MPIException;
import mpi.Struct;
import org.canele.Data;
import org.canele.kit.mpi.MpiTest;
import org.junit.jupiter.api.Test;

class StructTest {
  /** A field and an array of two, of every kind. */
  private static final class Everything extends Struct {
    final int[] bytes = {addByte(), addByte(2)};
    final int[] chars = {addChar(), addChar(2)};
    final int[] shorts = {addShort(), addShort(2)};
    final int[] integers = {addInt(), addInt(2)};
    final int[] longs = {addLong(), addLong(2)};
    final int[] floats = {addFloat(), addFloat(2)};
    final int[] doubles = {addDouble(), addDouble(2)};
    final int[] pairs = {setOffset(96).addStruct(MPI.int2), addStruct(MPI.int2, 2)};
    final int[] complexes = {addData(MPI.FLOAT_COMPLEX), addData(MPI.FLOAT_COMPLEX, 2)};

    Everything() throws Exception {}

    @Override
    protected Item newData() {
      return new Item();
    }

    final class Item extends Struct.Data {
      void number(int first) throws MPIException {
        int n = first;
        putByte(bytes[0], (byte) n++);
        putByte(bytes[1], 1, (byte) n++);
        putChar(chars[0], (char) n++);
        putChar(chars[1], 1, (char) n++);
        putShort(shorts[0], (short) n++);
        putShort(shorts[1], 1, (short) n++);
        putInt(integers[0], n++);
        putInt(integers[1], 1, n++);
        putLong(longs[0], n++);
        putLong(longs[1], 1, n++);
        putFloat(floats[0], n++);
        putFloat(floats[1], 1, n++);
        putDouble(doubles[0], n++);
        putDouble(doubles[1], 1, n++);
        this.<Int2, Int2.Data>getData(MPI.int2, pairs[0]).putIndex(n++);
        this.<Int2, Int2.Data>getData(MPI.int2, pairs[1], 1).putIndex(n++);
        getBuffer(MPI.FLOAT_COMPLEX, complexes[0]).putFloat(n++);
        getBuffer(MPI.FLOAT_COMPLEX, complexes[1], 1).putFloat(n);
      }

      int[] numbers() {
        return ints(
            getByte(bytes[0]),
            getByte(bytes[1], 1),
            getChar(chars[0]),
            getChar(chars[1], 1),
            getShort(shorts[0]),
            getShort(shorts[1], 1),
            getInt(integers[0]),
            getInt(integers[1], 1),
            (int) getLong(longs[0]),
            (int) getLong(longs[1], 1),
            (int) getFloat(floats[0]),
            (int) getFloat(floats[1], 1),
            (int) getDouble(doubles[0]),
            (int) getDouble(doubles[1], 1),
            getInt(pairs[0], 1),
            getInt(pairs[1], 3),
            (int) getFloat(complexes[0]),
            (int) getFloat(complexes[1], 2));
      }
    }
  }

  @MpiTest
  void recordsOfEveryKindOfFieldTravel() throws Exception {
    Everything struct = new Everything();
    assertThat(struct.getExtent()).isEqualTo(144);
    ByteBuffer sent = ByteBuffer.allocateDirect(3 * struct.getExtent());
    byte[] got = new byte[2 * struct.getExtent()];
    struct.<Everything.Item>getData(sent).number(0);
    Everything.Item second = struct.getData(sent, 1);
    second.number(20 + rank());
    struct.<Everything.Item>getData(sent, 2).number(40);

    COMM_WORLD.sendRecv(
        second.getBuffer(),
        2,
        struct.getType(),
        next(),
        0,
        got,
        2,
        struct.getType(),
        previous(),
        0);

    int first = 20 + previous();
    assertThat(struct.<Everything.Item>getData(got).numbers()).isEqualTo(fill(18, i -> first + i));
    assertThat(struct.<Everything.Item>getData(got, 1).numbers()).isEqualTo(fill(18, i -> 40 + i));
    assertThatThrownBy(struct::addInt).isInstanceOf(IllegalStateException.class);
  }

  @Test
  void aRecordThatGetDataHasNotPlacedHasNoBytes() {
    assertThat(
            List.of(
                MPI.int2.new Data(),
                MPI.shortInt.new Data(),
                MPI.longInt.new Data(),
                MPI.floatInt.new Data(),
                MPI.doubleInt.new Data()))
        .allMatch(record -> record.getBuffer().capacity() == 0);
  }

  @MpiTest(ranks = 1)
  void doubleComplexNumbersAreViewsOfAnyMemory() throws Exception {
    double[] array = new double[4];
    ByteBuffer bytes = MPI.newByteBuffer(32);
    DoubleBuffer buffer = bytes.asDoubleBuffer();
    DoubleComplex.get(array).putReal(1);
    DoubleComplex.get(array, 1).putImag(2);
    COMM_SELF.sendRecv(
        array,
        2,
        MPI.DOUBLE_COMPLEX,
        0,
        0,
        DoubleComplex.get(bytes).getBuffer(),
        2,
        MPI.DOUBLE_COMPLEX,
        0,
        0);
    assertThat(
            List.of(
                DoubleComplex.get(buffer).getReal(),
                DoubleComplex.get(buffer, 1).getImag(),
                DoubleComplex.get(bytes, 1).getBuffer().get(1)))
        .containsExactly(1.0, 2.0, 2.0);
  }

  @MpiTest(ranks = 1)
  void floatComplexNumbersAreViewsOfAnyMemory() throws Exception {
    float[] array = new float[4];
    ByteBuffer bytes = MPI.newByteBuffer(16);
    FloatBuffer buffer = bytes.asFloatBuffer();
    FloatComplex.get(array).putReal(1);
    FloatComplex.get(array, 1).putImag(2);
    COMM_SELF.sendRecv(
        array,
        2,
        MPI.FLOAT_COMPLEX,
        0,
        0,
        FloatComplex.get(bytes).getBuffer(),
        2,
        MPI.FLOAT_COMPLEX,
        0,
        0);
    assertThat(
            List.of(
                FloatComplex.get(buffer).getReal(),
                FloatComplex.get(buffer, 1).getImag(),
                FloatComplex.get(bytes, 1).getBuffer().get(1)))
        .containsExactly(1f, 2f, 2f);
  }
}
