package org.canele.tests.rdma;

import org.canele.core.driver.Driver;
import org.canele.kit.contract.DriverContract;
import org.canele.tests.rdma.fake.FakeFabric;
import org.junit.jupiter.api.Tag;

/**
 * The contract under a memory-lock limit that refuses most buffers and registrations. Unlike the
 * guest, this also runs the ranks truly in parallel.
 */
@Tag("rdma")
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
