package org.canele.tests.twins;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The call of a datatype's constructor.
 *
 * @param constructor as mpiJava names it, or Resized
 * @param numbers the count, the block length and the stride, as far as it has them; or the bounds
 * @param places the displacements
 * @param inElements whether the stride, displacements or bounds are elements (bytes, in C)
 */
record Recipe(
    String constructor,
    List<Integer> numbers,
    List<Integer> lengths,
    List<Integer> places,
    List<Shape> parts,
    boolean inElements) {
  /** Returns the arguments before the old types, with distances in units of {@code unit}. */
  List<String> arguments(
      int unit,
      Function<List<Integer>, String> ofLengths,
      Function<List<Integer>, String> ofPlaces) {
    int scale = inElements ? unit : 1;
    if (numbers.isEmpty()) {
      return List.of(
          ofLengths.apply(lengths),
          ofPlaces.apply(places.stream().map(place -> place * scale).toList()));
    }
    return IntStream.range(0, numbers.size())
        .mapToObj(i -> "" + numbers.get(i) * (i == 2 || isResized() ? scale : 1))
        .toList();
  }

  boolean isStruct() {
    return constructor.equals("Struct");
  }

  boolean isResized() {
    return constructor.equals("Resized");
  }

  String partNames() {
    return parts.stream().map(Shape::name).collect(Collectors.joining(", "));
  }
}
