/** What gives a rank its parts: the class path, and an embedded Felix. */
@NullMarked
package org.canele.launcher.host;

import org.jspecify.annotations.NullMarked;
