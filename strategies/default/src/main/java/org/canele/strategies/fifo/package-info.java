/** The strategy named {@code default}. */
@NullMarked
package org.canele.strategies.fifo;

import org.jspecify.annotations.NullMarked;
