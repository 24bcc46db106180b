/** Finds the contestants, runs them as jobs of two processes, and gives them turns. */
@NullMarked
package org.canele.benchmarks.contest;

import org.jspecify.annotations.NullMarked;
