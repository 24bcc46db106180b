/**
 * The programs behind {@code canele bench}: {@link org.canele.benchmarks.Bench} conducts, and
 * {@link org.canele.benchmarks.Ranks} and its C twin do the work.
 */
@NullMarked
package org.canele.benchmarks;

import org.jspecify.annotations.NullMarked;
