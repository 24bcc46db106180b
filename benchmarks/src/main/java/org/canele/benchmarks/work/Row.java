package org.canele.benchmarks.work;

/** What contestants are compared in: a row of a table. */
public record Row(String title, Workload workload, Unit unit) {
  /** How a time per transfer is shown. */
  public enum Unit {
    TIME,
    RATE,
    BANDWIDTH
  }

  /** Makes a row that shows times. */
  public Row(String title, Workload workload) {
    this(title, workload, Unit.TIME);
  }

  /** Returns a time per transfer in the unit that is usual for this row. */
  public String format(double ns) {
    return switch (unit) {
      case TIME -> Figures.time(ns);
      case RATE -> Figures.rate(ns);
      case BANDWIDTH -> Figures.bandwidth(workload.bytes(), ns);
    };
  }
}
