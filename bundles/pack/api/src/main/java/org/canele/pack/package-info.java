/** Messages made of successive pieces. Start with {@link org.canele.pack.Pack}. */
@Export
@Version("1.0.0")
@NullMarked
package org.canele.pack;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
