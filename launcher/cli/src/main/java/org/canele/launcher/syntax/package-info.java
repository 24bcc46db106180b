/** Reads a command's options, and prints its help. */
@NullMarked
package org.canele.launcher.syntax;

import org.jspecify.annotations.NullMarked;
