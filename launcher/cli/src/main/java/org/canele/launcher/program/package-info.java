/** Turns what the user named into a main class and a class path. */
@NullMarked
package org.canele.launcher.program;

import org.jspecify.annotations.NullMarked;
