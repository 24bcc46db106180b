/** The commands and their options. */
@NullMarked
package org.canele.launcher.cli;

import org.jspecify.annotations.NullMarked;
