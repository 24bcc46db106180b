package org.canele.tests.twins;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;

/**
 * A seeded random MPI program, which is the same in every dialect. It prints each datatype's
 * bounds, each status, and a hash of each array that was received into, gaps and margins included.
 *
 * @param withMpi3 whether it may use what mpiJava lacks: Exscan and non-blocking collectives
 */
record RandomProgram(long seed, int ranks, int rounds, boolean withMpi3) {
  private static final List<String> KINDS =
      List.of(
          "burst",
          "burst",
          "burst",
          "sequence",
          "shift",
          "renumber",
          "Bcast",
          "Gather",
          "Gatherv",
          "Scatter",
          "Scatterv",
          "Allgather",
          "Allgatherv",
          "Alltoall",
          "Alltoallv",
          "Reduce",
          "Allreduce",
          "Reduce_scatter",
          "Scan",
          "Exscan");

  /** Each round has every kind of step, in an order of its own. */
  String in(Dialect dialect) {
    Random random = new Random(seed);
    List<String> kinds = new ArrayList<>(KINDS);
    kinds.removeIf(kind -> kind.equals("Exscan") && !withMpi3);
    List<String> steps = new ArrayList<>();
    for (int round = 0; round < rounds; round++) {
      Collections.shuffle(kinds, random);
      for (String kind : kinds) {
        Step step = new Step(random, dialect, ranks, steps.size());
        write(kind, step);
        steps.add(step.toString());
      }
    }
    return dialect.program(steps);
  }

  private void write(String kind, Step step) {
    switch (kind) {
      case "burst" -> new RandomMessages(step).burst();
      case "sequence" -> new RandomMessages(step).sequence();
      case "shift" -> new RandomMessages(step).shift();
      case "renumber" -> step.add("renumber(" + step.byRank(step.shuffled(ranks)::get) + ");");
      case "Bcast" -> new RandomCollectives(step, withMpi3).broadcast();
      case "Reduce", "Allreduce", "Reduce_scatter", "Scan", "Exscan" ->
          new RandomCollectives(step, withMpi3).reduce(kind);
      default -> new RandomCollectives(step, withMpi3).move(kind);
    }
  }
}
