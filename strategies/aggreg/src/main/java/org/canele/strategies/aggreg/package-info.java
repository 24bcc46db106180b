/** The strategy named {@code aggreg}. */
@NullMarked
package org.canele.strategies.aggreg;

import org.jspecify.annotations.NullMarked;
