/** The engine's configuration. */
@NullMarked
package org.canele.engine.settings;

import org.jspecify.annotations.NullMarked;
