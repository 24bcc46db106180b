/** What a provider decides: the tree that a message takes. */
@Export(attribute = "x-internal:=true")
@Version("1.0.0")
@NullMarked
package org.canele.mcast.spi;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
