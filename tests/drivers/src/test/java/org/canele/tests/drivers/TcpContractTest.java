package org.canele.tests.drivers;

import org.canele.core.driver.Driver;
import org.canele.drivers.tcp.TcpDriver;
import org.canele.kit.contract.DriverContract;
import org.canele.kit.contract.HugeMessageCases;

class TcpContractTest extends DriverContract implements HugeMessageCases {
  @Override
  public Driver newDriver() {
    return new TcpDriver();
  }
}
