/** The suites of sends and receives between two ranks, beside the C libraries'. */
@NullMarked
package org.canele.benchmarks.twosided;

import org.jspecify.annotations.NullMarked;
