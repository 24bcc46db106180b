/** Calls to handlers on other ranks. Start with {@link org.canele.rpc.RpcChannel}. */
@Export
@Version("1.0.0")
@NullMarked
package org.canele.rpc;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
