/**
 * What the scheduler does that a plain MPI does not: packing, priorities, several rails, overlap.
 */
@NullMarked
package org.canele.benchmarks.scheduler;

import org.jspecify.annotations.NullMarked;
