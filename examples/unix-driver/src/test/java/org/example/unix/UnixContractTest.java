package org.example.unix;

import org.canele.core.driver.Driver;
import org.canele.kit.contract.DriverContract;

class UnixContractTest extends DriverContract {
  @Override
  public Driver newDriver() {
    return new UnixDriver();
  }
}
