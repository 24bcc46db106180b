/** The few calls that commands and ranks make into C libraries. */
@NullMarked
package org.canele.launcher.natives;

import org.jspecify.annotations.NullMarked;
