package org.canele.reduce.combine;

import java.lang.foreign.MemorySegment;
import java.nio.ByteOrder;
import org.canele.reduce.ElementType;
import org.canele.reduce.Operator;
import org.canele.reduce.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Two arrays, small enough to stay in the nearest cache, through which operands pass. The compiler
 * makes vector code only when it can rule out overlap, which it can for arrays under one index, and
 * not for segments or for arrays with offsets (benchmark allreduce).
 */
final class Lanes {
  static final int BYTES = 4096;

  final MemorySegment left;
  final MemorySegment right;
  private final ElementType type;
  private final Object leftArray;
  private final Object rightArray;

  Lanes(ElementType type) {
    this.type = type;
    left = allocate(type);
    right = allocate(type);
    leftArray = left.heapBase().orElseThrow();
    rightArray = right.heapBase().orElseThrow();
  }

  /** Returns the type of lane on which a loop does what {@code reduction} does, if there is one. */
  static @Nullable ElementType typeFor(Reduction.Predefined reduction) {
    boolean inWireOrder = ByteOrder.nativeOrder().equals(ByteOrder.LITTLE_ENDIAN);
    ElementType type = reduction.type();
    return switch (reduction.operator()) {
      case BIT_AND, BIT_OR, BIT_XOR -> ElementType.BYTE;
      case LOGICAL_AND, LOGICAL_OR, LOGICAL_XOR ->
          type == ElementType.BOOLEAN ? ElementType.BYTE : null;
      case SUM -> inWireOrder ? type.first() : null;
      case PRODUCT, MIN, MAX -> inWireOrder && type.isPrimitive() ? type : null;
      case MIN_LOCATION, MAX_LOCATION, REPLACE, NO_OP -> null;
    };
  }

  /** Replaces the first {@code bytes} on the right with the result. */
  void combine(Operator operator, int bytes) {
    int count = bytes / type.bytes();
    switch (type) {
      case BYTE -> ArrayLoops.combine(operator, (byte[]) leftArray, (byte[]) rightArray, count);
      case SHORT -> ArrayLoops.combine(operator, (short[]) leftArray, (short[]) rightArray, count);
      case CHAR -> ArrayLoops.combine(operator, (char[]) leftArray, (char[]) rightArray, count);
      case INT -> ArrayLoops.combine(operator, (int[]) leftArray, (int[]) rightArray, count);
      case LONG -> ArrayLoops.combine(operator, (long[]) leftArray, (long[]) rightArray, count);
      case FLOAT -> ArrayLoops.combine(operator, (float[]) leftArray, (float[]) rightArray, count);
      default -> ArrayLoops.combine(operator, (double[]) leftArray, (double[]) rightArray, count);
    }
  }

  private static MemorySegment allocate(ElementType type) {
    int count = BYTES / type.bytes();
    return switch (type) {
      case BYTE -> MemorySegment.ofArray(new byte[count]);
      case SHORT -> MemorySegment.ofArray(new short[count]);
      case CHAR -> MemorySegment.ofArray(new char[count]);
      case INT -> MemorySegment.ofArray(new int[count]);
      case LONG -> MemorySegment.ofArray(new long[count]);
      case FLOAT -> MemorySegment.ofArray(new float[count]);
      default -> MemorySegment.ofArray(new double[count]);
    };
  }
}
