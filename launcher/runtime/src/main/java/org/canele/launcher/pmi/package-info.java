/** Clients of the protocols by which Slurm, Hydra and mpirun talk to the processes they start. */
@NullMarked
package org.canele.launcher.pmi;

import org.jspecify.annotations.NullMarked;
