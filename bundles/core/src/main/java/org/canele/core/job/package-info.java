/** This process's place in its job, as the control bundle provides it. */
@Export
@Version("1.0.0")
@NullMarked
package org.canele.core.job;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
