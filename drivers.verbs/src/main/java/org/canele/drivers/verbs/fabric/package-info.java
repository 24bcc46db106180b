/** Ports, paths and the subnet administrator. It needs no engine, so commands use it too. */
@NullMarked
package org.canele.drivers.verbs.fabric;

import org.jspecify.annotations.NullMarked;
