package org.canele.drivers.verbs.device;

import java.io.IOException;
import java.util.List;
import java.util.OptionalLong;
import org.canele.drivers.verbs.fabric.LocalPort;
import org.canele.drivers.verbs.fabric.MadPort;

/** A machine's RDMA devices. Tests put another in its place to inject faults. */
public interface Hardware {
  /** Returns every port, active or not. With none, this must cost next to nothing. */
  List<LocalPort> ports();

  /** Opens a port for one endpoint. */
  Adapter open(LocalPort port, Needs needs) throws IOException;

  /** Returns the way from an InfiniBand port to its subnet's administrator. */
  MadPort administration(LocalPort port);

  /**
   * What an endpoint asks of its port.
   *
   * @param gidIndex empty for the best
   * @param pkey empty for the port's first
   * @param receives the most buffers that will be posted at once
   * @param peers the most peers that it will talk to
   */
  record Needs(OptionalLong gidIndex, OptionalLong pkey, int receives, int peers) {}
}
