/** The one machine that the ranks of a job share, in a mapped file. */
@NullMarked
package org.canele.cell.job;

import org.jspecify.annotations.NullMarked;
