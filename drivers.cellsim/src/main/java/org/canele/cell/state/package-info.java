/**
 * What a machine keeps in memory that processes may share, and its report and timeline. Not for
 * programs to use.
 */
@NullMarked
package org.canele.cell.state;

import org.jspecify.annotations.NullMarked;
