/** The figures as a table and as a plot. */
@NullMarked
package org.canele.benchmarks.report;

import org.jspecify.annotations.NullMarked;
