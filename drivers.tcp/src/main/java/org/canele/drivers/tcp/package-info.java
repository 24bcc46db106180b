/**
 * The TCP driver. A rail is two non-blocking connections: one for framed packets, and one for the
 * bare payload of large messages, so that a small message never waits behind a large one.
 *
 * <p>Users' threads come here only for non-blocking calls, which an interrupt does not disturb.
 */
@NullMarked
package org.canele.drivers.tcp;

import org.jspecify.annotations.NullMarked;
