/** The timed loops in Java. Each has its counterpart in {@code twin.c}: change them together. */
@NullMarked
package org.canele.benchmarks.kernel;

import org.jspecify.annotations.NullMarked;
