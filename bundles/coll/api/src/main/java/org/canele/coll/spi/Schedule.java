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
    if (step instanceof Step.Exchange exchange) {
      return exchange.receives().stream().anyMatch(each -> each.span().area() == Span.Area.OUTPUT);
    }
    Span written = step instanceof Step.Copy copy ? copy.to() : ((Step.Combine) step).result();
    return written.area() == Span.Area.OUTPUT;
  }
}
