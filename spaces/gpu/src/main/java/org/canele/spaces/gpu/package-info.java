/**
 * What the CUDA and HIP bundles share, since the two runtimes differ only in names. Each bundle
 * carries its own copy.
 */
@NullMarked
package org.canele.spaces.gpu;

import org.jspecify.annotations.NullMarked;
