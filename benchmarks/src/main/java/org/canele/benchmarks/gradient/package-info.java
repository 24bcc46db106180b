/** The conjugate gradient example, beside the same program in C. */
@NullMarked
package org.canele.benchmarks.gradient;

import org.jspecify.annotations.NullMarked;
