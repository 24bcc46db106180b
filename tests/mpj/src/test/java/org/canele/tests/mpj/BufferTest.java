package org.canele.tests.mpj;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.canele.tests.mpj.Fixtures.ints;

import java.lang.reflect.Array;
import java.util.List;
import mpjbuf.Buffer;
import mpjbuf.BufferException;
import mpjbuf.BufferFactory;
import mpjbuf.BufferUnderflowException;
import mpjbuf.DynamicBufferException;
import mpjbuf.RawBuffer;
import mpjbuf.SectionSizeMismatchException;
import mpjbuf.Type;
import mpjbuf.TypeMismatchException;
import mpjbuf.WrongStateException;
import org.junit.jupiter.api.Test;

class BufferTest {
  private final Buffer buffer = new Buffer(16);

  @Test
  void sectionsOfEveryTypeAreReadAsTheyWereWritten() throws BufferException {
    buffer.putSectionHeader(Type.BYTE);
    buffer.write(new byte[] {0, -1}, 1, 1);
    buffer.putSectionHeader(Type.CHAR);
    buffer.write(new char[] {0, 'é'}, 1, 1);
    buffer.putSectionHeader(Type.SHORT);
    buffer.write(new short[] {0, -300}, 1, 1);
    buffer.putSectionHeader(Type.BOOLEAN);
    buffer.write(new boolean[] {false, true}, 1, 1);
    buffer.putSectionHeader(Type.INT_DYNAMIC);
    buffer.write(ints(0, 1 << 20), 1, 1);
    buffer.putSectionHeader(Type.LONG);
    buffer.write(new long[] {0, 1L << 40}, 1, 1);
    buffer.putSectionHeader(Type.FLOAT);
    buffer.write(new float[] {0, 0.25f}, 1, 1);
    buffer.putSectionHeader(Type.DOUBLE);
    buffer.write(new double[] {0, Math.E}, 1, 1);
    buffer.putSectionHeader(Type.OBJECT);
    buffer.write(new String[] {"", "word"}, 1, 1);
    buffer.commit();

    assertReads(Type.BYTE, new byte[3], got -> buffer.read(got, 2, 1), (byte) -1);
    assertReads(Type.CHAR, new char[3], got -> buffer.read(got, 2, 1), 'é');
    assertReads(Type.SHORT, new short[3], got -> buffer.read(got, 2, 1), (short) -300);
    assertReads(Type.BOOLEAN, new boolean[3], got -> buffer.read(got, 2, 1), true);
    assertReads(Type.INT_DYNAMIC, new int[3], got -> buffer.read(got, 2, 1), 1 << 20);
    assertReads(Type.LONG, new long[3], got -> buffer.read(got, 2, 1), 1L << 40);
    assertReads(Type.FLOAT, new float[3], got -> buffer.read(got, 2, 1), 0.25f);
    assertReads(Type.DOUBLE, new double[3], got -> buffer.read(got, 2, 1), Math.E);
    assertReads(Type.OBJECT, new String[3], got -> buffer.read(got, 2, 1), "word");
    assertThatThrownBy(buffer::getSectionHeader).isInstanceOf(BufferUnderflowException.class);
  }

  private interface Read<A> {
    void into(A array) throws BufferException;
  }

  private <A> void assertReads(Type type, A array, Read<A> read, Object expected)
      throws BufferException {
    assertThat(buffer.getSectionHeader()).isEqualTo(type);
    read.into(array);
    assertThat(Array.get(array, 2)).isEqualTo(expected);
  }

  @Test
  void aSectionIsWrittenAndReadInAnyPortions() throws BufferException {
    buffer.putSectionHeader(Type.OBJECT);
    buffer.write(new Object[] {1, 2}, 0, 2);
    assertThatThrownBy(() -> buffer.write(new Object[] {this}, 0, 1))
        .isInstanceOf(DynamicBufferException.class);
    buffer.write(new Object[] {3, 4}, 0, 2);
    buffer.commit();
    buffer.getSectionHeader();
    Object[] got = new Object[5];
    buffer.read(got, 0, 3);

    assertThat(ints(buffer.getSectionSize(), buffer.getRemaining())).containsExactly(4, 1);
    assertThatThrownBy(buffer::getSectionHeader).isInstanceOf(SectionSizeMismatchException.class);
    assertThatThrownBy(() -> buffer.read(got, 3, 2))
        .isInstanceOf(SectionSizeMismatchException.class);
    buffer.read(got, 3, 1);
    assertThat(got).containsExactly(1, 2, 3, 4, null);
  }

  @Test
  void itIsWrittenThenCommittedThenReadAndMayStartAgain() throws BufferException {
    assertThatThrownBy(() -> buffer.write(ints(1), 0, 1))
        .isInstanceOf(WrongStateException.class)
        .hasMessageContaining("putSectionHeader");
    buffer.putSectionHeader(Type.LONG);
    assertThatThrownBy(() -> buffer.write(ints(1), 0, 1)).isInstanceOf(TypeMismatchException.class);
    assertThatThrownBy(buffer::getSectionHeader).hasMessageContaining("call commit first");
    assertThat(ints(buffer.getSize(), buffer.getCapacity()))
        .containsExactly(Buffer.SECTION_OVERHEAD, 16);
    buffer.write(new long[10], 0, 10);
    assertThat(ints(buffer.getSize(), buffer.getCapacity())).containsOnly(88);

    buffer.commit();
    assertThat(buffer.isWritable()).isFalse();
    assertThatThrownBy(() -> buffer.putSectionHeader(Type.INT))
        .hasMessageContaining("call clear first");

    buffer.clear();
    assertThat(buffer.isWritable()).isTrue();
    assertThat(buffer.getSize()).isZero();
    buffer.putSectionHeader(Type.INT);
    buffer.free();
    assertThat(buffer.getSize()).isZero();
  }

  @Test
  void itKeepsTheRoomThatItWasMadeWith() {
    RawBuffer room = BufferFactory.create(100);
    Buffer made = new Buffer(room, 8, 100);
    BufferFactory.destroy(made.getStaticBuffer());

    assertThat(made.getStaticBuffer()).isSameAs(room);
    assertThat(ints(room.getCapacity(), made.getCapacity(), made.offset()))
        .containsExactly(100, 100, 8);
    assertThatThrownBy(() -> new Buffer(-1)).hasMessageContaining("size is -1");
  }

  @Test
  void aProgramMayMakeItsOwnException() {
    Throwable cause = new BufferException();
    assertThat(new BufferException("outer", cause)).hasMessage("outer").hasCause(cause);
    assertThat(new BufferException("mine")).hasMessage("mine");
  }

  @Test
  void aTypeIsFoundByItsCode() {
    assertThat(Type.values()).allMatch(type -> Type.getType(type.getCode()) == type);
    assertThat(List.of(Type.getType(-1), Type.getType(18))).containsOnly(Type.UNDEFINED);
  }
}
