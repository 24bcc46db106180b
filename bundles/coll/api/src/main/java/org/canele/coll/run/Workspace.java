package org.canele.coll.run;

import static java.util.Objects.requireNonNull;

import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import org.canele.Data;
import org.canele.coll.spi.Span;
import org.canele.coll.spi.Step;
import org.canele.core.memory.Memory;
import org.canele.reduce.combine.Combiner;
import org.jspecify.annotations.Nullable;

/** A call's memory and the scratch beside it, with the steps that need no message. */
final class Workspace {
  /**
   * More scratch than this is freed after its call, and less is kept for the next. What is kept
   * counts as direct memory, which by default may be no larger than the heap.
   */
  private static final long MOST_KEPT_BYTES =
      Math.min(32L << 20, Long.highestOneBit(Runtime.getRuntime().maxMemory() / 32));

  private static final int STAGE_BYTES = 16 * 1024;
  private static final int CACHE_LINE = 64;

  final Call call = new Call();

  private final Combiner combiner = new Combiner();
  private MemorySegment scratch = MemorySegment.ofArray(new byte[0]);
  private @Nullable Arena oversized;
  private @Nullable MemorySegment stage;

  @SuppressWarnings("MustBeClosedChecker") // By clear.
  void reserve(long bytes) {
    if (bytes > scratch.byteSize() && (bytes > MOST_KEPT_BYTES || !growKept(bytes))) {
      oversized = Arena.ofShared();
      scratch = oversized.allocate(bytes, CACHE_LINE);
    }
  }

  /** Returns false if direct memory has run out, as when very many calls are under way. */
  private boolean growKept(long bytes) {
    try {
      // A power of two, so that a program whose sizes creep up allocates seldom.
      scratch = Arena.ofAuto().allocate(Long.highestOneBit(2 * bytes - 1), CACHE_LINE);
      return true;
    } catch (OutOfMemoryError full) {
      return false;
    }
  }

  /** Returns the memory in which the span lies, as the engine takes it. */
  Object memory(Span span) {
    return span.area() == Span.Area.SCRATCH ? scratch : Memory.unwrap(data(span));
  }

  private Data data(Span span) {
    return (span.area() == Span.Area.INPUT ? call.inputs : call.outputs).get(span.block());
  }

  void combine(Step.Combine step) {
    combiner.combine(
        requireNonNull(call.reduction),
        memory(step.left()),
        step.left().offset(),
        memory(step.right()),
        step.right().offset(),
        memory(step.result()),
        step.result().offset(),
        step.result().length());
  }

  void copy(Span from, Span to) {
    long length = from.length();
    if (memory(to) instanceof MemorySegment target) {
      Memory.copyOut(memory(from), from.offset(), target, to.offset(), length);
    } else if (memory(from) instanceof MemorySegment source) {
      data(to).copyIn(to.offset(), source, from.offset(), length);
    } else {
      copy(data(from), from.offset(), data(to), to.offset(), length);
    }
  }

  private void copy(Data from, long fromOffset, Data to, long toOffset, long length) {
    MemorySegment view = to.blockAt(toOffset);
    if (view != null && view.byteSize() >= length) {
      from.copyOut(fromOffset, view, 0, length);
      return;
    }
    if (stage == null) {
      stage = Arena.ofAuto().allocate(STAGE_BYTES, CACHE_LINE);
    }
    for (long done = 0; done < length; done += STAGE_BYTES) {
      long bytes = Math.min(STAGE_BYTES, length - done);
      from.copyOut(fromOffset + done, stage, 0, bytes);
      to.copyIn(toOffset + done, stage, 0, bytes);
    }
  }

  void clear() {
    call.clear();
    if (oversized != null) {
      oversized.close();
      oversized = null;
      scratch = MemorySegment.ofArray(new byte[0]);
    }
  }
}
