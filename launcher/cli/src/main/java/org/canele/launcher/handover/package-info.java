/** Passes a job on several hosts to a launcher that can start processes there. */
@NullMarked
package org.canele.launcher.handover;

import org.jspecify.annotations.NullMarked;
