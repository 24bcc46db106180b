/** Telling observers what the engine does. */
@NullMarked
package org.canele.engine.observe;

import org.jspecify.annotations.NullMarked;
