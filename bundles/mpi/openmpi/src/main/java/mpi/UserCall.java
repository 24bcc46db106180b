package mpi;

import java.lang.foreign.MemorySegment;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import org.canele.Data;
import org.canele.mpi.error.ErrorClass;
import org.canele.mpi.error.MpiError;
import org.canele.mpi.type.Access;
import org.canele.mpi.type.TypeMap;
import org.canele.mpi.type.Typed;
import org.canele.reduce.Reduction;

/** Gives a program's function the packed items of a reduction, laid out as their datatype says. */
record UserCall(UserFunction function, Datatype type, TypeMap map, boolean onArrays)
    implements Reduction.Function {
  /** Tells whether the function overrides the form of {@code call} that takes {@code memory}. */
  static boolean overrides(UserFunction function, Class<?> memory) {
    try {
      return function
              .getClass()
              .getMethod("call", memory, memory, int.class, Datatype.class)
              .getDeclaringClass()
          != UserFunction.class;
    } catch (NoSuchMethodException impossible) {
      throw new LinkageError("UserFunction has both forms", impossible);
    }
  }

  @Override
  public void combine(MemorySegment left, MemorySegment right) {
    int count = Math.toIntExact(map.itemsIn(left.byteSize()));
    Object in = allocate(count);
    Object inOut = allocate(count);
    unpack(left, in, count);
    Data result = unpack(right, inOut, count);
    try {
      if (in instanceof ByteBuffer first && inOut instanceof ByteBuffer second) {
        function.call(first, second, count, type);
      } else {
        function.call(in, inOut, count, type);
      }
    } catch (MPIException | RuntimeException thrown) {
      throw new MpiError(ErrorClass.OP, "op's function threw " + thrown, thrown);
    }
    result.copyOut(0, right, 0, right.byteSize());
  }

  private Data unpack(MemorySegment packed, Object memory, int count) {
    Data data = new Typed(memory, count, map, "").data(Access.WRITE);
    data.copyIn(0, packed, 0, packed.byteSize());
    return data;
  }

  private Object allocate(int count) {
    long bytes = (count - 1) * map.extent() + Math.max(map.extent(), map.bounds().trueUpper());
    if (!onArrays) {
      return ByteBuffer.allocate(Math.toIntExact(bytes)).order(ByteOrder.nativeOrder());
    }
    int length = Math.toIntExact(Math.ceilDiv(bytes, type.unit().bytes()));
    return switch (type.unit()) {
      case BOOLEAN -> new boolean[length];
      case SHORT -> new short[length];
      case CHAR -> new char[length];
      case INT -> new int[length];
      case LONG -> new long[length];
      case FLOAT -> new float[length];
      case DOUBLE -> new double[length];
      default -> new byte[length];
    };
  }
}
