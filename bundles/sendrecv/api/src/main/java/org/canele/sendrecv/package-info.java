/** Tagged messages between ranks. Start with {@link org.canele.sendrecv.Channel}. */
@Export
@Version("1.0.0")
@NullMarked
package org.canele.sendrecv;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
