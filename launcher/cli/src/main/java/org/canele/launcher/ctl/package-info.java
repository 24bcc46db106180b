/** Finds a running job by its name, and takes orders to its ranks. */
@NullMarked
package org.canele.launcher.ctl;

import org.jspecify.annotations.NullMarked;
