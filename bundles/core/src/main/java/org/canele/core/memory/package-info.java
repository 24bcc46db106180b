/**
 * The built-in kinds of {@link org.canele.Data}, and copying for memory that has not been wrapped.
 * For the engine and interfaces; programs use {@code Data}.
 */
@Export(attribute = "x-internal:=true")
@Version("1.1.0")
@NullMarked
package org.canele.core.memory;

import org.jspecify.annotations.NullMarked;
import org.osgi.annotation.bundle.Export;
import org.osgi.annotation.versioning.Version;
