package org.canele.tests.twins;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.function.IntFunction;
import java.util.function.IntUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** One function of a random program as it is written. What is drawn depends on no dialect. */
final class Step {
  final Random random;
  final Dialect dialect;
  final int ranks;
  private final int number;
  private final StringBuilder code = new StringBuilder();
  private int names;

  /** An array, and how a call names the place of its first item. */
  record Room(String name, int length, String argument) {}

  Step(Random random, Dialect dialect, int ranks, int number) {
    this.random = random;
    this.dialect = dialect;
    this.ranks = ranks;
    this.number = number;
  }

  void add(String statement) {
    code.append(statement).append('\n');
  }

  void onRank(int rank, Runnable statements) {
    add("if (rank == " + rank + ") {");
    statements.run();
    add("}");
  }

  String newName(String prefix) {
    return prefix + names++;
  }

  String label(String what) {
    return "step" + number + " " + what;
  }

  int between(int least, int most) {
    return random.nextInt(least, most + 1);
  }

  <T> T pick(List<T> choices) {
    return choices.get(random.nextInt(choices.size()));
  }

  List<Integer> shuffled(int count) {
    List<Integer> order = new ArrayList<>(IntStream.range(0, count).boxed().toList());
    Collections.shuffle(order, random);
    return order;
  }

  List<Integer> perRank(IntUnaryOperator value) {
    return IntStream.range(0, ranks).map(value).boxed().toList();
  }

  /** Returns an expression whose value depends on the rank. */
  String byRank(IntFunction<Object> value) {
    return IntStream.range(1, ranks)
        .mapToObj(rank -> "rank == " + rank + " ? " + value.apply(rank) + " : ")
        .collect(Collectors.joining("", "(", value.apply(0) + ")"));
  }

  /** Returns how many units of that many elements to move: mostly few, now and then very many. */
  int units(int elements, int mostElements) {
    return random.nextInt(5) == 0 ? between(0, mostElements / elements) : between(0, 4);
  }

  /** Declares an array that holds the items, with a margin that must stay as it is. */
  Room room(Shape shape, int items, int span) {
    int offset = Math.max(0, -shape.lb()) + between(0, 2);
    int length = offset + Math.max(0, shape.lb() + items * shape.extent()) + between(1, 3);
    String name = newName("a");
    add(dialect.array(name, shape.element(), length, random.nextInt(1 << 30), span));
    return new Room(name, length, dialect.at(name, offset));
  }

  Room room(Shape shape, int items) {
    return room(shape, items, 250);
  }

  void show(String what, Room room) {
    add(dialect.show(label(what + " " + room.name), room.name, room.length));
  }

  @Override
  public String toString() {
    return code.toString();
  }
}
