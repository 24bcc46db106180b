/** Memory that peers on the same machine can map, and this rank's mappings of theirs. */
@NullMarked
package org.canele.engine.block;

import org.jspecify.annotations.NullMarked;
