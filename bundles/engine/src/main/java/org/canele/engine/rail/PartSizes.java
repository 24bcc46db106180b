package org.canele.engine.rail;

import org.canele.core.driver.PacketWrapper;
import org.canele.engine.packet.Wire;

/** How an eager message is cut into parts. The numbers come from benchmark sweep. */
final class PartSizes {
  /** Up to here, one more packet on a ring costs more than the overlap of the copies gains. */
  static final int WHOLE_ON_RING = 16 * 1024;

  private static final int LEAST_ON_RING = 8 * 1024;
  private static final int MOST_ON_RING = 16 * 1024;
  private static final int PARTS_ON_RING = 8;
  private static final int MOST =
      PacketWrapper.MOST_PACKET_BYTES - Wire.HEADER_BYTES - Wire.PART_BYTES;

  private PartSizes() {}

  static int onRing(int size) {
    return Math.clamp(size / PARTS_ON_RING, LEAST_ON_RING, MOST_ON_RING);
  }

  /** Returns the fewest equal parts, as each may cost a system call. */
  static int elsewhere(int size) {
    return Math.ceilDiv(size, Math.ceilDiv(size, MOST));
  }
}
