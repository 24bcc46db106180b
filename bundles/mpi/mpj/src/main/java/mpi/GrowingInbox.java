package mpi;

import java.lang.foreign.MemorySegment;
import java.util.Arrays;
import mpjbuf.Buffer;
import mpjbuf.sections.ObjectRules;
import mpjbuf.sections.SectionHeader;
import mpjbuf.sections.Sections;
import org.canele.mpi.error.ErrorClass;
import org.canele.mpi.error.MpiError;

/**
 * Takes objects or a packed buffer, whose length the receiver cannot know. It claims to be as long
 * as they may be and grows as they come, so such a receive is posted and matched like any other.
 */
final class GrowingInbox implements Inbox {
  private final Items items;
  private final int mostBytes;
  private byte[] bytes = new byte[SectionHeader.BYTES];

  GrowingInbox(Items items) {
    items.checkedBuf();
    this.items = items;
    this.mostBytes =
        items.is(Base.OBJECT)
            ? ObjectRules.now().mostBytes() + Sections.OBJECT_OVERHEAD
            : Sections.MOST_BYTES;
  }

  @Override
  public long size() {
    return mostBytes;
  }

  @Override
  public void copyOut(long offset, MemorySegment target, long targetOffset, long length) {
    MemorySegment.copy(reaching(offset + length), offset, target, targetOffset, length);
  }

  @Override
  public void copyIn(long offset, MemorySegment source, long sourceOffset, long length) {
    MemorySegment.copy(source, sourceOffset, reaching(offset + length), offset, length);
  }

  private MemorySegment reaching(long end) {
    if (end > bytes.length) {
      bytes = Arrays.copyOf(bytes, Math.clamp(2L * bytes.length, (int) end, mostBytes));
    }
    return MemorySegment.ofArray(bytes);
  }

  @Override
  public Status open(org.canele.Status envelope) {
    Status status = new Status(envelope, MemorySegment.ofArray(bytes).get(SectionHeader.LAYOUT, 0));
    if (items.buf() instanceof Buffer buffer) {
      Sections.of(buffer).load(bytes, (int) envelope.size());
    } else {
      ObjectItems.deserialize(bytes, (int) envelope.size(), items);
    }
    return status.receivedAs(items);
  }

  @Override
  public void check(org.canele.Status envelope) {
    if (items.is(Base.OBJECT)) {
      ObjectItems.deserialize(bytes, (int) envelope.size(), items.scratch(items.count()));
    }
  }

  @Override
  public MpiError overflow() {
    return ErrorClass.TRUNCATE.error(
        items.is(Base.OBJECT)
            ? ObjectRules.now().tooLarge()
            : "the message is longer than the " + mostBytes + " bytes that a buffer holds");
  }
}
