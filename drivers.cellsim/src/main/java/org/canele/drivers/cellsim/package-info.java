/**
 * The driver whose ranks are the SPEs of a simulated Cell. Each direction of a rail is a {@link
 * Lane} through main memory. A socket beside it wakes a sleeping process and tells of its death,
 * and carries no data.
 */
@NullMarked
package org.canele.drivers.cellsim;

import org.jspecify.annotations.NullMarked;
