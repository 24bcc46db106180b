/** The link to each peer: packing, order, credit, and the eager and rendezvous protocols. */
@NullMarked
package org.canele.engine.gate;

import org.jspecify.annotations.NullMarked;
