package mpi;

import java.lang.foreign.MemorySegment;
import mpjbuf.sections.SectionHeader;
import org.canele.mpi.error.MpiError;
import org.canele.mpi.type.Scratch;

/**
 * Keeps a message of primitives out of the program's array until a wait or test opens it. MPJ
 * Express does so, and its programs go on using the array meanwhile. The room follows the message,
 * since a receive's count may be far larger.
 */
final class StagedInbox implements Inbox {
  private final Frame frame;
  private final long elementBytes;
  private MemorySegment staged = Scratch.allocate(SectionHeader.BYTES);
  private long filled;
  private boolean released;

  StagedInbox(Frame frame, Base base) {
    this.frame = frame;
    this.elementBytes = base.bytes;
  }

  @Override
  public long size() {
    return frame.size();
  }

  @Override
  public synchronized void copyOut(
      long offset, MemorySegment target, long targetOffset, long length) {
    MemorySegment.copy(reaching(offset + length), offset, target, targetOffset, length);
  }

  @Override
  public synchronized void copyIn(
      long offset, MemorySegment source, long sourceOffset, long length) {
    if (released) {
      frame.copyIn(offset, source, sourceOffset, length);
    } else {
      MemorySegment.copy(source, sourceOffset, reaching(offset + length), offset, length);
      filled = Math.max(filled, offset + length);
    }
  }

  /** Stores what has come, and has the rest go straight to the array. */
  synchronized void release() {
    if (!released) {
      frame.copyIn(0, staged, 0, filled);
    }
    released = true;
  }

  /** The header gives the whole length, unless a later piece has overtaken it. */
  private MemorySegment reaching(long end) {
    if (end > staged.byteSize()) {
      long elements = SectionHeader.elements(staged.get(SectionHeader.LAYOUT, 0));
      long announced = SectionHeader.BYTES + elements * elementBytes;
      long wanted = announced >= end ? announced : 2 * staged.byteSize();
      staged = Scratch.allocate(Math.clamp(wanted, end, size())).copyFrom(staged);
    }
    return staged;
  }

  @Override
  public Status open(org.canele.Status envelope) {
    release();
    return frame.open(envelope);
  }

  @Override
  public synchronized void check(org.canele.Status envelope) {
    frame.copyIn(0, staged, 0, Math.min(filled, SectionHeader.BYTES));
    frame.check(envelope);
  }

  @Override
  public MpiError overflow() {
    release();
    return frame.overflow();
  }
}
