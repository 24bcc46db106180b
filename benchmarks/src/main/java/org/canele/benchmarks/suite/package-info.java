/** What a group of benchmarks implements, and what the command gives it to work with. */
@NullMarked
package org.canele.benchmarks.suite;

import org.jspecify.annotations.NullMarked;
