/** The program that {@code canele check} runs on every rank. */
@NullMarked
package org.canele.launcher.check;

import org.jspecify.annotations.NullMarked;
