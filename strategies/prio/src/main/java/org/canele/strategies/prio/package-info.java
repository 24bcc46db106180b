/** The strategy named {@code prio}. */
@NullMarked
package org.canele.strategies.prio;

import org.jspecify.annotations.NullMarked;
