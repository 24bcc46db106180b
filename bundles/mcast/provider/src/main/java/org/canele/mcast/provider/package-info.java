/** Checks each multicast and chooses its tree. */
@NullMarked
package org.canele.mcast.provider;

import org.jspecify.annotations.NullMarked;
