package org.canele.benchmarks;

import java.util.List;
import org.canele.benchmarks.cell.CellSuite;
import org.canele.benchmarks.coll.CollectiveSuite;
import org.canele.benchmarks.gradient.GradientSuite;
import org.canele.benchmarks.onesided.OneSidedSuite;
import org.canele.benchmarks.scheduler.Scheduling;
import org.canele.benchmarks.start.StartUp;
import org.canele.benchmarks.start.WarmUp;
import org.canele.benchmarks.suite.Suite;
import org.canele.benchmarks.suite.Topic;
import org.canele.benchmarks.swap.Swaps;
import org.canele.benchmarks.twosided.Patterns;
import org.canele.benchmarks.twosided.PointToPoint;
import org.canele.benchmarks.twosided.Sweep;

/** Everything that {@code canele bench} can measure, in the order in which it does. */
final class Suites {
  private Suites() {}

  static List<Suite> all() {
    return List.of(
        // The simulated Cell, beside the published figures.
        new CellSuite(),
        // Two-sided messages, beside the C libraries.
        new PointToPoint(),
        new Sweep(),
        new Patterns(),
        // Puts, gets and atomics, beside the C libraries.
        new OneSidedSuite(),
        // Collectives, beside the C libraries.
        new CollectiveSuite(),
        // A whole program, beside its twin in C.
        new GradientSuite(),
        // What a short job pays.
        new StartUp(),
        new WarmUp(),
        // What a change of driver costs.
        new Swaps(),
        // Each strategy beside another, and the engine at scale.
        new Scheduling());
  }

  static List<Topic> topics() {
    return all().stream().flatMap(suite -> suite.topics().stream()).toList();
  }
}
