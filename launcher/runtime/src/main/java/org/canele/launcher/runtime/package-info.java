/** The embedded framework and the life of a rank. Programs do not use this package. */
@NullMarked
package org.canele.launcher.runtime;

import org.jspecify.annotations.NullMarked;
