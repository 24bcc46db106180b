/** Drivers, their endpoints, and the rails that come and go under a gate. */
@NullMarked
package org.canele.engine.rail;

import org.jspecify.annotations.NullMarked;
