/** The whole jobs for MPJ Express's API. The same class files run on it and on Canele. */
@NullMarked
package jobs.mpj;

import org.jspecify.annotations.NullMarked;
