package mpi;

import mpjbuf.sections.SectionHeader;
import org.canele.core.memory.Prefixed;
import org.canele.mpi.error.MpiError;
import org.canele.mpi.type.Access;

/**
 * A message of primitives: a header, and then the elements where they lie in the program's array.
 * The header is what lets a probe give their number, and a receive check their type.
 */
final class Frame extends Prefixed implements Inbox {

  private final Items items;

  Frame(Items items) {
    Base base = items.base();
    int elements = items.elements();
    boolean dense = items.map().isDense();
    // An array may be both read and written, now or later.
    super(
        SectionHeader.of(base.section, elements),
        dense ? items.checkedBuf() : items.data(Access.WRITE_LATER),
        dense ? items.offset() * base.bytes : 0,
        (long) elements * base.bytes);
    this.items = items;
  }

  @Override
  public void check(org.canele.Status envelope) {
    open(envelope);
  }

  @Override
  public Status open(org.canele.Status envelope) {
    Status status = new Status(envelope, prefix);
    Inbox.checkFits(SectionHeader.type(prefix), status.numEls, items);
    if (status.countInBytes != Status.saturated((long) status.numEls * items.base().bytes)) {
      throw Inbox.severalSections();
    }
    return status.receivedAs(items);
  }

  @Override
  public MpiError overflow() {
    Inbox.checkFits(SectionHeader.type(prefix), SectionHeader.elements(prefix), items);
    return Inbox.severalSections();
  }
}
