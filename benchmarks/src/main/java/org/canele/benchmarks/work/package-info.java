/** What is measured and how, whichever library does the work. */
@NullMarked
package org.canele.benchmarks.work;

import org.jspecify.annotations.NullMarked;
