/** Real devices, through libibverbs. */
@NullMarked
package org.canele.drivers.verbs.ibv;

import org.jspecify.annotations.NullMarked;
