/** The JDK's ahead-of-time caches, with which the command and the ranks start sooner. */
@NullMarked
package org.canele.launcher.cache;

import org.jspecify.annotations.NullMarked;
