/** Calls to C libraries, and the members of their structs. */
@NullMarked
package org.canele.drivers.verbs.abi;

import org.jspecify.annotations.NullMarked;
