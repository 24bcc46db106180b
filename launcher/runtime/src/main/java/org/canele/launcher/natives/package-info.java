/** What Java has no API for: C libraries, file descriptors and private parts of the JDK. */
@NullMarked
package org.canele.launcher.natives;

import org.jspecify.annotations.NullMarked;
