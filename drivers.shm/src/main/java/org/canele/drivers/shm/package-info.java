/**
 * Shared memory between the processes of one machine. A rail is one mapped file, with a ring for
 * packets and a pipeline for payload in each direction, and a socket that serves as a doorbell.
 */
@NullMarked
package org.canele.drivers.shm;

import org.jspecify.annotations.NullMarked;
