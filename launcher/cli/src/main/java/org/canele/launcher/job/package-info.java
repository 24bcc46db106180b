/** Starts a job's processes, carries their output, and ends them. */
@NullMarked
package org.canele.launcher.job;

import org.jspecify.annotations.NullMarked;
