/** Simulated time: events in order, and programs that take turns. Not for programs to use. */
@NullMarked
package org.canele.cell.time;

import org.jspecify.annotations.NullMarked;
