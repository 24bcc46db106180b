/** What every interface has in common: data, requests and failures. */
@Export
@Version("1.0.0")
@NullMarked
package org.canele;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
