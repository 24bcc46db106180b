/** A driver on Unix-domain sockets, with no more than a driver must have. */
@NullMarked
package org.example.unix;

import org.jspecify.annotations.NullMarked;
