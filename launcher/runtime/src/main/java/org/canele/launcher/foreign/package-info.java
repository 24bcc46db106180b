/** The life of a rank that Slurm, Hydra or mpirun started, from joining its job to its exit. */
@NullMarked
package org.canele.launcher.foreign;

import org.jspecify.annotations.NullMarked;
