/** Staging for data that the CPU cannot address. */
@NullMarked
package org.canele.engine.space;

import org.jspecify.annotations.NullMarked;
