/**
 * A ring of packets in shared memory. It is here, and not in a driver, so that the engine's calls
 * to it stay inlined however often the driver is updated (benchmark swap).
 */
@Export(attribute = "x-internal:=true")
@Version("1.0.0")
@NullMarked
package org.canele.core.ring;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
