/** The strategy named {@code split_balance}. */
@NullMarked
package org.canele.strategies.balance;

import org.jspecify.annotations.NullMarked;
