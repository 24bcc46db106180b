package org.canele.tests.twins;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** Declares random datatypes of one element, with gaps, in any order and on both sides of 0. */
record RandomTypes(Step step, Element element) {
  /** Some items of a type, at a displacement in elements. */
  private record Block(int place, int length, Shape type) {}

  RandomTypes(Step step) {
    this(step, step.pick(List.of(Element.values())));
  }

  Shape basic() {
    return new Shape(step.dialect.type(element), element, 1, 0, 1, false);
  }

  /** Only the outermost is resized, since the standard's editions differ on nested bounds. */
  Shape any() {
    Shape shape = nested(step.between(0, 2));
    if (step.between(0, 4) > 0) {
      return shape;
    }
    int lb = shape.lb() - step.between(0, 2);
    int extent = shape.lb() + shape.extent() + step.between(0, 2) - lb;
    return declare(
        new Shape(step.newName("t"), element, shape.size(), lb, extent, shape.hasStruct()),
        new Recipe("Resized", List.of(lb, extent), List.of(), List.of(), List.of(shape), true));
  }

  private Shape nested(int depth) {
    if (depth == 0) {
      return basic();
    }
    return switch (step.between(0, 5)) {
      case 0 -> contiguous(nested(depth - 1));
      case 1 -> vector(nested(depth - 1), false);
      case 2 -> vector(nested(depth - 1), true);
      case 3 -> listed("Indexed", Collections.nCopies(step.between(1, 3), nested(depth - 1)));
      case 4 -> listed("Hindexed", Collections.nCopies(step.between(1, 3), nested(depth - 1)));
      default -> listed("Struct", List.of(nested(depth - 1), nested(step.between(0, depth - 1))));
    };
  }

  private Shape contiguous(Shape old) {
    int count = step.between(1, 3);
    return declare(
        List.of(new Block(0, count, old)),
        new Recipe("Contiguous", List.of(count), List.of(), List.of(), List.of(old), false));
  }

  private Shape vector(Shape old, boolean inElements) {
    int count = step.between(1, 3);
    int length = step.between(1, 2);
    int unit = inElements ? 1 : old.extent();
    int stride = (length * old.extent() / unit + step.between(0, 2)) * step.pick(List.of(1, 1, -1));
    return declare(
        IntStream.range(0, count).mapToObj(i -> new Block(i * stride * unit, length, old)).toList(),
        new Recipe(
            inElements ? "Hvector" : "Vector",
            List.of(count, length, stride),
            List.of(),
            List.of(),
            List.of(old),
            inElements));
  }

  private Shape listed(String constructor, List<Shape> parts) {
    boolean inElements = !constructor.equals("Indexed");
    int unit = inElements ? 1 : parts.getFirst().extent();
    List<Block> blocks = new ArrayList<>();
    int next = step.between(-3, 2) * unit;
    for (Shape part : parts) {
      int length = step.between(blocks.isEmpty() ? 1 : 0, 2);
      blocks.add(new Block(next - (inElements ? part.lb() : 0), length, part));
      next += length * part.extent() + step.between(0, 2) * unit;
    }
    Collections.shuffle(blocks, step.random);
    return declare(
        blocks,
        new Recipe(
            constructor,
            List.of(),
            blocks.stream().map(Block::length).toList(),
            blocks.stream().map(block -> block.place / unit).toList(),
            blocks.stream()
                .map(Block::type)
                .limit(constructor.equals("Struct") ? blocks.size() : 1)
                .toList(),
            inElements));
  }

  private Shape declare(List<Block> blocks, Recipe recipe) {
    int size = 0;
    int lb = Integer.MAX_VALUE;
    int ub = Integer.MIN_VALUE;
    for (Block block : blocks.stream().filter(each -> each.length > 0).toList()) {
      size += block.length * block.type.size();
      lb = Math.min(lb, block.place + block.type.lb());
      ub = Math.max(ub, block.place + block.type.lb() + block.length * block.type.extent());
    }
    boolean hasStruct = recipe.isStruct() || recipe.parts().getFirst().hasStruct();
    return declare(new Shape(step.newName("t"), element, size, lb, ub - lb, hasStruct), recipe);
  }

  private Shape declare(Shape made, Recipe recipe) {
    step.add(
        step.dialect.derive(step.label(recipe.constructor() + " " + made.name()), made, recipe));
    return made;
  }
}
