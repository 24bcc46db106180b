package org.canele.tests.drivers;

import org.canele.core.driver.Driver;
import org.canele.drivers.shm.ShmDriver;
import org.canele.kit.contract.DriverContract;
import org.canele.kit.contract.HugeMessageCases;

class ShmContractTest extends DriverContract implements HugeMessageCases {
  @Override
  public Driver newDriver() {
    return new ShmDriver();
  }
}
