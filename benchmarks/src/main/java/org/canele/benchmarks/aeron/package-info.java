/** Aeron's IPC, as the JVM's reference for latency and rate. It matches nothing. */
@NullMarked
package org.canele.benchmarks.aeron;

import org.jspecify.annotations.NullMarked;
