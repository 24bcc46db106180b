/** What the driver needs of an RDMA device. */
@NullMarked
package org.canele.drivers.verbs.device;

import org.jspecify.annotations.NullMarked;
