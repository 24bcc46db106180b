package mpi;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;

import java.lang.foreign.MemorySegment;
import mpjbuf.sections.SectionHeader;
import org.canele.core.memory.Memory;
import org.canele.mpi.error.MpiError;
import org.canele.mpi.type.Access;
import org.jspecify.annotations.Nullable;

/**
 * A message of primitives: a header, and then the elements where they lie in the program's array.
 * The header is what lets a probe give their number, and a receive check their type.
 */
final class Frame implements Inbox {
  private static final int HEAD = SectionHeader.BYTES;

  private final Items items;
  private final Object memory;
  private final long start;
  private final long size;
  private long header;

  Frame(Items items) {
    Base base = items.base();
    int elements = items.elements();
    boolean dense = items.map().isDense();
    this.items = items;
    // An array may be both read and written, now or later.
    this.memory = dense ? items.checkedBuf() : items.data(Access.WRITE_LATER);
    this.start = dense ? items.offset() * base.bytes : 0;
    this.size = HEAD + (long) elements * base.bytes;
    this.header = SectionHeader.of(base.section, elements);
  }

  @Override
  public long size() {
    return size;
  }

  @Override
  public void copyOut(long offset, MemorySegment target, long targetOffset, long length) {
    long head = Math.clamp(HEAD - offset, 0, length);
    if (head == HEAD) {
      target.set(SectionHeader.LAYOUT, targetOffset, header);
    } else {
      for (long i = 0; i < head; i++) {
        target.set(JAVA_BYTE, targetOffset + i, (byte) (header >> (Byte.SIZE * (offset + i))));
      }
    }
    if (length > head) {
      Memory.copyOut(
          memory, start + offset + head - HEAD, target, targetOffset + head, length - head);
    }
  }

  @Override
  public void copyIn(long offset, MemorySegment source, long sourceOffset, long length) {
    long head = Math.clamp(HEAD - offset, 0, length);
    if (head == HEAD) {
      header = source.get(SectionHeader.LAYOUT, sourceOffset);
    } else {
      for (long i = 0; i < head; i++) {
        long shift = Byte.SIZE * (offset + i);
        long value = Byte.toUnsignedLong(source.get(JAVA_BYTE, sourceOffset + i));
        header = (header & ~(0xFFL << shift)) | (value << shift);
      }
    }
    if (length > head) {
      Memory.copyIn(
          memory, start + offset + head - HEAD, source, sourceOffset + head, length - head);
    }
  }

  @Override
  public @Nullable MemorySegment blockAt(long offset) {
    MemorySegment block =
        offset < HEAD ? null : Memory.describe(memory).blockAt(start + offset - HEAD);
    return block == null ? null : block.asSlice(0, Math.min(block.byteSize(), size - offset));
  }

  @Override
  public void check(org.canele.Status envelope) {
    open(envelope);
  }

  @Override
  public Status open(org.canele.Status envelope) {
    Status status = new Status(envelope, header);
    Inbox.checkFits(SectionHeader.type(header), status.numEls, items);
    if (status.countInBytes != Status.saturated((long) status.numEls * items.base().bytes)) {
      throw Inbox.severalSections();
    }
    return status.receivedAs(items);
  }

  @Override
  public MpiError overflow() {
    Inbox.checkFits(SectionHeader.type(header), SectionHeader.elements(header), items);
    return Inbox.severalSections();
  }
}
