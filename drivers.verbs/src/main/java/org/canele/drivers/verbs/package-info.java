/** The driver for InfiniBand and RoCE: its ports, and how their rails are set up. */
@NullMarked
package org.canele.drivers.verbs;

import org.jspecify.annotations.NullMarked;
