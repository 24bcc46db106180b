/** What a swap costs a running program. */
@NullMarked
package org.canele.benchmarks.swap;

import org.jspecify.annotations.NullMarked;
