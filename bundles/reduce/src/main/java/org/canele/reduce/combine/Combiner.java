package org.canele.reduce.combine;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.util.EnumMap;
import java.util.Map;
import org.canele.core.memory.Memory;
import org.canele.reduce.ElementType;
import org.canele.reduce.Operator;
import org.canele.reduce.Reduction;
import org.jspecify.annotations.Nullable;

/**
 * Applies reductions to memory of any kind that {@link Memory} takes. It keeps the space that it
 * works in, so it is worth reusing, and is for one thread at a time.
 */
public final class Combiner {
  /** Below this, setting up vectors costs more than they save. */
  private static final int LEAST_VECTOR_BYTES = 64;

  /** Large enough to spread the cost of a call to a program's function. */
  private static final int CHUNK_BYTES = 32 * 1024;

  private static final int ALIGNMENT = 16;

  private final Map<ElementType, Lanes> lanes = new EnumMap<>(ElementType.class);
  private MemorySegment leftCopy = MemorySegment.NULL;
  private MemorySegment rightCopy = MemorySegment.NULL;

  /** Makes a combiner, which takes its space on first use. */
  public Combiner() {}

  /**
   * Combines {@code bytes} of two operands, element by element. Offsets are in bytes and need no
   * alignment. The result may lie exactly where either operand does, and must not otherwise overlap
   * them.
   *
   * @throws IllegalArgumentException if {@code bytes} is not a whole number of elements
   */
  public void combine(
      Reduction reduction,
      Object left,
      long leftOffset,
      Object right,
      long rightOffset,
      Object result,
      long resultOffset,
      long bytes) {
    long element = reduction.elementBytes();
    if (bytes != element && (bytes < 0 || bytes % element != 0)) {
      throw new IllegalArgumentException(
          bytes + " bytes are not a whole number of elements of " + element + " bytes");
    }
    Lanes vectors = bytes < LEAST_VECTOR_BYTES ? null : lanesFor(reduction);
    long chunk = vectors != null ? Lanes.BYTES : reserve(element, bytes);
    MemorySegment first = vectors != null ? vectors.left : leftCopy;
    MemorySegment second = vectors != null ? vectors.right : rightCopy;
    for (long done = 0; done < bytes; done += chunk) {
      long length = Math.min(chunk, bytes - done);
      Memory.copyOut(left, leftOffset + done, first, 0, length);
      Memory.copyOut(right, rightOffset + done, second, 0, length);
      if (vectors != null) {
        vectors.combine(((Reduction.Predefined) reduction).operator(), (int) length);
      } else {
        combineCopies(reduction, length);
      }
      Memory.copyIn(result, resultOffset + done, second, 0, length);
    }
  }

  private void combineCopies(Reduction reduction, long length) {
    if (reduction instanceof Reduction.Custom custom) {
      custom.function().combine(leftCopy.asSlice(0, length), rightCopy.asSlice(0, length));
      return;
    }
    Reduction.Predefined predefined = (Reduction.Predefined) reduction;
    if (predefined.commutative()) {
      ElementLoops.combine(predefined, leftCopy, rightCopy, length);
    } else if (predefined.operator() == Operator.NO_OP) {
      MemorySegment.copy(leftCopy, 0, rightCopy, 0, length);
    }
  }

  private @Nullable Lanes lanesFor(Reduction reduction) {
    ElementType type = reduction instanceof Reduction.Predefined own ? Lanes.typeFor(own) : null;
    return type == null ? null : lanes.computeIfAbsent(type, Lanes::new);
  }

  /** Makes room for some whole elements of each operand, and returns their length. */
  private long reserve(long element, long bytes) {
    long chunk = bytes <= CHUNK_BYTES ? bytes : Math.max(1, CHUNK_BYTES / element) * element;
    if (rightCopy.byteSize() < chunk) {
      long room = Math.max(chunk, Math.min(2 * chunk, CHUNK_BYTES));
      leftCopy = Arena.ofAuto().allocate(room, ALIGNMENT);
      rightCopy = Arena.ofAuto().allocate(room, ALIGNMENT);
    }
    return chunk;
  }
}
