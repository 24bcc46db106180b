/** The bundles that the runtime carries, as the build has indexed them. */
@NullMarked
package org.canele.launcher.catalog;

import org.jspecify.annotations.NullMarked;
