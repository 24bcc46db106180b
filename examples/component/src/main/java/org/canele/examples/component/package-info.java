/** Canele as a service in an OSGi container. docs/embedding.md tells how to run this. */
@NullMarked
package org.canele.examples.component;

import org.jspecify.annotations.NullMarked;
