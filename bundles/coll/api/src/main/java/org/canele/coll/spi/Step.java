package org.canele.coll.spi;

import java.util.List;

/** One step of a schedule. It begins when the one before it has ended. */
public sealed interface Step {
  /** Messages that are all under way at once. Those between two members match in order. */
  record Exchange(List<Transfer> sends, List<Transfer> receives) implements Step {
    /** Copies the lists. */
    public Exchange {
      sends = List.copyOf(sends);
      receives = List.copyOf(receives);
    }
  }

  /** One message of an exchange, to or from {@code member}. */
  record Transfer(int member, Span span) {}

  /** A copy between spans that do not overlap. */
  record Copy(Span from, Span to) implements Step {}

  /** The call's reduction, on each element. The result may be either operand. */
  record Combine(Span left, Span right, Span result) implements Step {}
}
