/**
 * Whole jobs, timed from the command to its exit. Their programs are the resources under {@code
 * jobs}, which are compiled as a user's are, since no one class path holds both MPI APIs.
 */
@NullMarked
package org.canele.benchmarks.jobs;

import org.jspecify.annotations.NullMarked;
