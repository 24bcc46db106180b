package org.canele.drivers.cellsim;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.canele.cell.Cell;
import org.canele.cell.Mfc;
import org.canele.cell.Order;
import org.canele.cell.Spu;
import org.canele.cell.bus.Bus;

/**
 * Stands for a long message's own place in main memory, since DMA cannot reach the Java heap. It
 * has a twin of each buffer of the local store, at the same offset.
 */
final class ProgramMemory {
  final MemorySegment twins = Arena.ofAuto().allocate(StoreMap.FREE, Bus.LINE_BYTES);

  private final Mfc mfc;
  private final long effective;

  ProgramMemory(Cell cell, Spu spu) {
    mfc = spu.mfc();
    effective = cell.map(twins).address();
  }

  /** Tells whether a message lies here. One that fits a buffer counts as in the local store. */
  static boolean holds(long messageBytes) {
    return messageBytes > Mfc.MAX_DMA_BYTES;
  }

  /** Queues a get of a buffer from its twin. */
  void load(int local, int bytes, int tag) {
    mfc.get(local, effective + local, Lane.padded(bytes), tag);
  }

  /** Queues a put of part of a buffer to its twin, behind the get of the same tag that fills it. */
  void store(int local, int bytes, int tag) {
    int start = local & -Mfc.QUADWORD;
    mfc.put(start, effective + start, Lane.padded(local + bytes - start), tag, Order.FENCE);
  }
}
