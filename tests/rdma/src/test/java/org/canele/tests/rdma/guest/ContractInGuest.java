package org.canele.tests.rdma.guest;

import java.util.Map;
import java.util.function.Supplier;
import org.canele.core.driver.Driver;
import org.canele.kit.contract.DriverContract;
import org.junit.jupiter.api.Timeout;

/** The driver contract over a Soft-RoCE link, without the messages of several gibibytes. */
@Timeout(value = 600, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
public class ContractInGuest extends DriverContract {
  /** The emulator is slow to clear memory, and each test opens new endpoints. */
  static final Map<String, String> FEW_BUFFERS = Map.of("canele.verbs.receive.buffers", "64");

  private final Supplier<Driver> drivers = SoftRoce.ends(1, null);

  @Override
  public Driver newDriver() {
    return drivers.get();
  }

  @Override
  public Map<String, String> settings() {
    return FEW_BUFFERS;
  }
}
