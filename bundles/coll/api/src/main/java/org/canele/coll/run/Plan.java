package org.canele.coll.run;

import org.canele.coll.spi.Schedule;
import org.canele.coll.spi.Shape;

/**
 * A schedule, with what each call that uses it would otherwise work out again.
 *
 * @param edition that of the provider which wrote it
 */
record Plan(Shape shape, int edition, Schedule schedule, long signature, boolean writesOutput) {
  Plan(Shape shape, int edition, Schedule schedule) {
    this(
        shape,
        edition,
        schedule,
        Tags.signature(shape.collective(), schedule.algorithm()),
        schedule.writesOutput());
  }
}
