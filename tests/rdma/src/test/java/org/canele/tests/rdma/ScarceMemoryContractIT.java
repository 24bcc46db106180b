package org.canele.tests.rdma;

import org.canele.core.driver.Driver;
import org.canele.kit.contract.DriverContract;
import org.canele.tests.rdma.fake.FakeFabric;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.parallel.Isolated;

/**
 * The contract under a memory-lock limit that refuses most buffers and registrations. Unlike the
 * guest, this also runs the ranks truly in parallel.
 */
@Tag("rdma")
@Isolated("it counts the threads and descriptors of this JVM")
class ScarceMemoryContractIT extends DriverContract {
  private final FakeFabric fabric = new FakeFabric();

  ScarceMemoryContractIT() {
    fabric.memoryLockLimit = 4 << 20;
  }

  @Override
  public Driver newDriver() {
    return fabric.driver();
  }
}
