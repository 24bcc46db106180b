package org.canele.coll.run;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.canele.Data;
import org.canele.coll.spi.Collective;
import org.canele.coll.spi.Shape;
import org.canele.core.memory.Memory;
import org.canele.reduce.Reduction;
import org.jspecify.annotations.Nullable;

/** A program's arguments. It is filled again for each call, so that a call allocates nothing. */
final class Call {
  final List<Data> inputs = new ArrayList<>();
  final List<Data> outputs = new ArrayList<>();
  Collective collective = Collective.BARRIER;
  @Nullable Reduction reduction;

  private int root;
  private List<Long> counts = List.of();
  private boolean inPlace;

  /** Takes an input and an output, each of which is a data, a list of them, or null. */
  void set(Collective kind, @Nullable Object input, @Nullable Object output, int member, int rank) {
    collective = kind;
    root = member;
    add(input, inputs);
    add(output, outputs);
    inPlace = !inputs.isEmpty() && !outputs.isEmpty() && isInPlace(input, output, rank);
  }

  void setReduction(Reduction operation, long @Nullable [] elements) {
    reduction = requireNonNull(operation, "the reduction is null");
    if (operation.elementBytes() > 1) {
      requireKnownOrder(inputs, "the input ");
      requireKnownOrder(outputs, "the output ");
    }
    if (elements != null) {
      counts = Arrays.stream(elements).boxed().toList();
    }
  }

  private static void requireKnownOrder(List<Data> blocks, String name) {
    if (!blocks.isEmpty() && Memory.hasUnknownOrder(blocks.getFirst())) {
      throw new IllegalArgumentException(name + Memory.NOT_IN_NATIVE_ORDER);
    }
  }

  private static void add(@Nullable Object argument, List<Data> blocks) {
    if (argument instanceof Data data) {
      blocks.add(data);
    } else if (argument instanceof List<?> list) {
      for (Object block : list) {
        blocks.add((Data) requireNonNull(block, "a block in the list is null"));
      }
    }
  }

  private boolean isInPlace(@Nullable Object input, @Nullable Object output, int rank) {
    int in = input instanceof Data ? 0 : rank;
    int out = output instanceof Data ? 0 : rank;
    if (input instanceof Data || output instanceof Data) {
      return in < inputs.size() && out < outputs.size() && same(inputs.get(in), outputs.get(out));
    }
    boolean all = inputs.size() == outputs.size();
    for (int i = 0; all && i < inputs.size(); i++) {
      all = same(inputs.get(i), outputs.get(i));
    }
    return all;
  }

  /** Two descriptions of one array are equal too; a program's own may be equal by content alone. */
  @SuppressWarnings("ReferenceEquality")
  private static boolean same(Data one, Data other) {
    if (one == other) {
      return true;
    }
    // Segments are compared unwrapped, since a record's own equals is linked at run time.
    if (one.size() != other.size()
        || one.size() == 0
        || !Memory.unwrap(one).equals(Memory.unwrap(other))) {
      return false;
    }
    MemorySegment start = one.blockAt(0);
    return start != null && start.equals(other.blockAt(0));
  }

  Shape shape() {
    return new Shape(
        collective,
        root,
        inputs.stream().map(Data::size).toList(),
        outputs.stream().map(Data::size).toList(),
        counts,
        elementBytes(),
        isCommutative(),
        inPlace);
  }

  /** Tells whether {@link #shape} would equal {@code shape}. */
  boolean fits(Shape shape) {
    return shape.collective() == collective
        && shape.root() == root
        && hasSizes(inputs, shape.input())
        && hasSizes(outputs, shape.output())
        && shape.inPlace() == inPlace
        && shape.elementBytes() == elementBytes()
        && shape.commutative() == isCommutative()
        && (collective != Collective.REDUCE_SCATTER_UNEVEN || shape.counts().equals(counts));
  }

  private static boolean hasSizes(List<Data> blocks, List<Long> sizes) {
    boolean all = blocks.size() == sizes.size();
    for (int i = 0; all && i < blocks.size(); i++) {
      all = blocks.get(i).size() == sizes.get(i);
    }
    return all;
  }

  private long elementBytes() {
    return reduction == null ? 0 : reduction.elementBytes();
  }

  private boolean isCommutative() {
    return reduction == null || reduction.commutative();
  }

  void requireWritableOutput() {
    for (int i = 0; i < outputs.size(); i++) {
      if (outputs.get(i).isReadOnly() && outputs.get(i).size() > 0) {
        throw new IllegalArgumentException("the output is read-only");
      }
    }
  }

  void requireShared() {
    inputs.forEach(Memory::requireShared);
    outputs.forEach(Memory::requireShared);
  }

  /** For a blocking call, whose messages may be non-blocking: see {@link Memory#borrow}. */
  void borrow() {
    borrow(inputs);
    borrow(outputs);
  }

  private static void borrow(List<Data> blocks) {
    for (int i = 0; i < blocks.size(); i++) {
      blocks.set(i, (Data) Memory.borrow(blocks.get(i)));
    }
  }

  /** Lets go of all that is the program's. */
  void clear() {
    inputs.clear();
    outputs.clear();
    reduction = null;
    counts = List.of();
  }
}
