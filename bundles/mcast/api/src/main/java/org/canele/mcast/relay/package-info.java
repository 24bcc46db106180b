/** Passes a message down the tree that it carries, so that no rank on the way needs a provider. */
@NullMarked
package org.canele.mcast.relay;

import org.jspecify.annotations.NullMarked;
