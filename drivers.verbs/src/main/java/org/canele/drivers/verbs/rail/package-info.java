/** The two tracks of a rail, over one reliable-connected queue pair. */
@NullMarked
package org.canele.drivers.verbs.rail;

import org.jspecify.annotations.NullMarked;
