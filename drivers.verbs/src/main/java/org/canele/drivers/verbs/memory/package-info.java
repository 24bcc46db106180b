/** Registered memory: the driver's buffers, and programs' memory for as long as it lives. */
@NullMarked
package org.canele.drivers.verbs.memory;

import org.jspecify.annotations.NullMarked;
