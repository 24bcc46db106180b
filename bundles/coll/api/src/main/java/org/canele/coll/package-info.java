/** Operations in which a group of ranks takes part. Start with {@link org.canele.coll.Group}. */
@Export
@Version("1.0.0")
@NullMarked
package org.canele.coll;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
