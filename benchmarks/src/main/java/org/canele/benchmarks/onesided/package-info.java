/** Puts, gets and atomics on shared memory, beside the C libraries' passive-target operations. */
@NullMarked
package org.canele.benchmarks.onesided;

import org.jspecify.annotations.NullMarked;
