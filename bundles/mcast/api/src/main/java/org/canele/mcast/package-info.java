/** One message to many ranks. Start with {@link org.canele.mcast.Multicast}. */
@Export
@Version("1.0.0")
@NullMarked
package org.canele.mcast;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
