package org.canele.coll.spi;

import java.util.List;

/**
 * One member's part in a call. It is plain data, so it outlives the provider that wrote it.
 *
 * <p>The members' schedules must fall into <em>rounds</em>: the exchanges can be numbered, rising
 * on each member, so that both ends of every message have the same number. Then no limit on
 * buffering and no failure can leave members waiting for each other.
 *
 * @param algorithm its name, which must be the same on all members
 */
public record Schedule(String algorithm, List<Step> steps, long scratchBytes) {
  /** Copies the list. */
  public Schedule {
    steps = List.copyOf(steps);
  }

  /** Tells whether a step changes the call's output. */
  public boolean writesOutput() {
    return steps.stream().anyMatch(Schedule::writesOutput);
  }

  private static boolean writesOutput(Step step) {
    return switch (step) {
      case Step.Exchange exchange ->
          exchange.receives().stream().anyMatch(each -> each.span().area() == Span.Area.OUTPUT);
      case Step.Copy copy -> copy.to().area() == Span.Area.OUTPUT;
      case Step.Combine combine -> combine.result().area() == Span.Area.OUTPUT;
    };
  }
}
