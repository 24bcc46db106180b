/** The control bundle's component, which puts the other packages together. */
@NullMarked
package org.canele.control;

import org.jspecify.annotations.NullMarked;
