/**
 * A simulator of the Cell Broadband Engine's memory and communication system. Start at {@link
 * org.canele.cell.Cell}. Times are simulated, in picoseconds.
 */
@NullMarked
package org.canele.cell;

import org.jspecify.annotations.NullMarked;
