/** The simulated Cell beside the real one's published figures. */
@NullMarked
package org.canele.benchmarks.cell;

import org.jspecify.annotations.NullMarked;
