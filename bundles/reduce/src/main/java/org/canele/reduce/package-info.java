/** How elements are combined. Start with {@link org.canele.reduce.Reduction}. */
@Export
@Version("1.0.0")
@NullMarked
package org.canele.reduce;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
