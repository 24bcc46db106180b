/** What a short job pays for: the start of its processes, and the warm-up of their code. */
@NullMarked
package org.canele.benchmarks.start;

import org.jspecify.annotations.NullMarked;
