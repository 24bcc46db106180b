package org.canele.benchmarks.work;

import java.util.List;

/** What contestants are compared in: a row of a table. */
public interface Row {
  /** Returns the words that head the row. */
  String title();

  /** Returns its workloads, each of which gives a result. */
  List<Workload> workloads();

  /** Returns a time per transfer in the unit that is usual for this row. */
  default String format(double ns) {
    return Figures.time(ns);
  }
}
