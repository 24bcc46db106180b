package org.canele.drivers.cellsim;

import static org.canele.cell.job.Purpose.FETCH;

import java.lang.foreign.MemorySegment;
import java.util.List;
import org.canele.cell.Cell;
import org.canele.cell.ListElement;
import org.canele.cell.Mfc;
import org.canele.cell.Order;
import org.canele.cell.Spu;
import org.canele.cell.Window;
import org.canele.cell.bus.Bus;

/**
 * The receiver's half of a buffered send: it gets the payload from the sender's main memory, and
 * clears the sender's flag by a put that is fenced behind the last get.
 */
final class Fetcher {
  private static final int CHUNKS_PER_STEP = 16;

  private final Cell cell;
  private final Spu spu;
  private final Order flagOrder;

  /** Takes the payload out of the local store, in order. */
  interface Sink {
    /** Returns how many of the bytes it took: all, or none if its memory has failed. */
    long take(MemorySegment store, long offset, long bytes);
  }

  Fetcher(Cell cell, Spu spu) {
    this(cell, spu, Order.FENCE);
  }

  /** Any order but a fence or a barrier is wrong, as reordering shows. */
  Fetcher(Cell cell, Spu spu, Order flagOrder) {
    this.cell = cell;
    this.spu = spu;
    this.flagOrder = flagOrder;
  }

  /**
   * Moves the next few chunks, one on the bus while the other is taken.
   *
   * @param rest the payload that the sink has not had
   * @return whether it now has all, and the flag is clear
   */
  boolean step(MemorySegment rest, MemorySegment flag, Sink sink) {
    try (Window payload = cell.map(rest);
        Window status = cell.map(flag)) {
      long end = payload.address() + rest.byteSize();
      Chunk chunk = get(0, payload.address(), end);
      while (chunk.end() < end && chunk.turn() < CHUNKS_PER_STEP - 1) {
        Chunk next = get(chunk.turn() + 1, chunk.end(), end);
        if (!take(chunk, sink)) {
          return false;
        }
        chunk = next;
      }
      boolean last = chunk.end() == end;
      if (last) {
        // The other tag is not behind the fence, but its chunk has been taken.
        int zeros = StoreMap.ZEROS + (int) (status.address() % Mfc.QUADWORD);
        spu.mfc().put(zeros, status.address(), Integer.BYTES, FETCH.tag(chunk.turn()), flagOrder);
      }
      return take(chunk, sink) && last;
    } finally {
      spu.mfc().awaitAll(FETCH.mask());
    }
  }

  /** A range of effective addresses, and where it is in the local store. */
  private record Chunk(int turn, int local, int bytes, long end) {}

  /** Queues one command, whatever the alignment: a list, if one transfer cannot do it. */
  private Chunk get(int turn, long start, long end) {
    int skew = (int) (start % Bus.LINE_BYTES);
    int local = StoreMap.receiveBuffer(turn) + skew;
    int bytes = (int) Math.min(end - start, Mfc.MAX_DMA_BYTES - skew);
    List<ListElement> parts = ListElement.covering(start, bytes);
    if (parts.size() == 1) {
      spu.mfc().get(local, start, bytes, FETCH.tag(turn));
    } else if (bytes > 0) {
      spu.mfc().getList(local, parts, FETCH.tag(turn), Order.NONE);
    }
    return new Chunk(turn, local, bytes, start + bytes);
  }

  private boolean take(Chunk chunk, Sink sink) {
    spu.mfc().awaitAll(FETCH.mask(chunk.turn()));
    return chunk.bytes() == 0
        || sink.take(spu.localStore(), chunk.local(), chunk.bytes()) == chunk.bytes();
  }
}
